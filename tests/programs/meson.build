test_programs = [
  executable('application', 'application.c', dependencies: gst),
  executable('stress', 'stress.c', dependencies: gst),
  shared_module('deaf', 'deaf.c', dependencies: gst),
  shared_module('standin-nvml', 'nvml.c', c_args: '-Wno-missing-prototypes', dependencies: base),
]
