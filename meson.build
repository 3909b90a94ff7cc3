project('gst-top', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DGST_USE_UNSTABLE_API', '-DG_DISABLE_CAST_CHECKS', '-DG_LOG_DOMAIN="gst-top"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_58', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_58',
  '-Wno-unused-parameter', '-Wshadow', '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral',
  language: 'c')

# Before 2.60, reference-counted blocks are 12 bytes into theirs on 32 bits, where 64-bit atomics then fault.
glib = dependency('glib-2.0', version: cc.sizeof('void *') == 4 ? '>= 2.60' : '>= 2.58')
gst = dependency('gstreamer-1.0', version: '>= 1.14')
libm = cc.find_library('m')
threads = dependency('threads')

plugin_dir = get_option('libdir') / 'gstreamer-1.0'
# Holds only a link to the plugin, for GST_PLUGIN_PATH: plugin_dir there would put all its plugins before a program's own.
tracer_dir = get_option('libdir') / 'gst-top'
theme_dir = get_option('datadir') / 'gst-top' / 'themes'

public_include = include_directories('include')
install_headers('include/gst-top/span.h', subdir: 'gst-top')
install_symlink('libgsttop.so', pointing_to: '../gstreamer-1.0/libgsttop.so', install_dir: tracer_dir)

# The way from each of these folders up to the prefix, so that an install can be moved.
to_prefix = {}
foreach name : ['bindir', 'libdir']
  steps = []
  foreach part : get_option(name).split('/')
    steps += '..'
  endforeach
  to_prefix += {name: get_option(name).startswith('/') ? get_option('prefix') : '/'.join(steps)}
endforeach

subdir('src')
subdir('data')

if get_option('viewer')
  subdir('themes')
  gst_top = executable('gst-top', app_sources, dependencies: [source, export, ui, microhttpd], install: true)
  if get_option('tests')
    subdir('examples')
    subdir('tests')
    subdir('bench')
  endif
endif
