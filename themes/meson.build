# Copied into the build tree too, so that an uninstalled gst-top finds them.
foreach theme : ['colourblind', 'dark', 'light', 'monochrome']
  configure_file(input: theme + '.theme', output: theme + '.theme', copy: true, install_dir: theme_dir)
endforeach
