# In a folder of its own, so that a test can put a stripped copy on the plugin path instead.
split_plugin = shared_module('gsttopsplit', 'split.c',
  c_args: '-Wno-missing-prototypes',
  link_args: '-Wl,--build-id',
  dependencies: [gst, dependency('gstreamer-base-1.0')])
