# Copied into the build tree too, so that an uninstalled gst-top finds them.
foreach theme : ['dark']
  configure_file(input: theme + '.theme', output: theme + '.theme', copy: true, install_dir: theme_dir)
endforeach
