test_elements = shared_module('gsttoptest', 'cost.c', 'device.c', 'meddler.c', 'plugin.c', 'video.c',
  c_args: '-Wno-missing-prototypes',
  dependencies: [gst, dependency('gstreamer-base-1.0')])
