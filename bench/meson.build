shared_module('gsttopempty', 'empty_tracer.c', dependencies: gst)
