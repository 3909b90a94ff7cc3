configure_file(output: 'config.h', configuration: {
  'PACKAGE': '"gst-top"',
  'GTOP_VERSION': '"@0@"'.format(meson.project_version()),
  'GTOP_PREFIX': '"@0@"'.format(get_option('prefix')),
  'GTOP_PLUGIN_DIR': '"@0@"'.format(plugin_dir),
  'GTOP_THEME_DIR': '"@0@"'.format(theme_dir),
})

base = declare_dependency(include_directories: include_directories('.'), dependencies: glib)

# In the order of their dependencies.
subdir('record')
subdir('probe')
subdir('tracer')
if get_option('viewer')
  subdir('source')
  subdir('model')
  subdir('diagnose')
  subdir('export')
  subdir('ui')
  subdir('app')
endif
