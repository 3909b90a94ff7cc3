config = configuration_data()
config.set_quoted('PACKAGE', meson.project_name())
config.set_quoted('GTOP_VERSION', meson.project_version())
config.set_quoted('GTOP_PREFIX', get_option('prefix'))
config.set_quoted('GTOP_BIN_TO_PREFIX', to_prefix['bindir'])
config.set_quoted('GTOP_TRACER_DIR', tracer_dir)
config.set_quoted('GTOP_THEME_DIR', theme_dir)
configure_file(output: 'config.h', configuration: config)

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
