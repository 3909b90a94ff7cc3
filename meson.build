project('gst-top', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.56',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DGST_USE_UNSTABLE_API', '-DG_DISABLE_CAST_CHECKS', '-DG_LOG_DOMAIN="gst-top"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_58', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_58',
  '-Wno-unused-parameter', '-Wshadow', '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral',
  language: 'c')

glib = dependency('glib-2.0', version: '>= 2.58')
gst = dependency('gstreamer-1.0', version: '>= 1.16')
libm = cc.find_library('m')
threads = dependency('threads')

plugin_dir = get_option('libdir') / 'gstreamer-1.0'
theme_dir = get_option('datadir') / 'gst-top' / 'themes'

public_include = include_directories('include')
install_headers('include/gst-top/span.h', subdir: 'gst-top')

subdir('src')

if get_option('viewer')
  subdir('themes')
  install_data('docs/diff.schema.json', 'docs/report.schema.json', 'examples/prometheus/alerts.yml',
    install_dir: get_option('datadir') / 'gst-top')
  gst_top = executable('gst-top', app_sources, dependencies: [source, export, ui, microhttpd], install: true)
  if get_option('tests')
    subdir('examples')
    subdir('tests')
    subdir('bench')
  endif
endif
