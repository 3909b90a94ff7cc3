test_programs = [
  executable('application', 'application.c', dependencies: gst),
  executable('stress', 'stress.c', dependencies: gst),
  shared_module('deaf', 'deaf.c', dependencies: gst),
]
