test_programs = [
  executable('application', 'application.c', dependencies: gst),
  executable('stress', 'stress.c', dependencies: gst),
  shared_module('deaf', 'deaf.c', dependencies: gst),
  shared_module('standin-nvml', 'nvml.c', c_args: '-Wno-missing-prototypes', dependencies: base),
]

if get_option('b_sanitize') == 'thread'
  shared_module('glib-for-tsan', 'glib_for_tsan.c', dependencies: [gst, cc.find_library('dl', required: false)])
endif
