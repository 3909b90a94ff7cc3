shared_module('gsttopempty', 'empty_tracer.c', dependencies: gst)
executable('recordings', 'recordings.c', dependencies: support)
executable('spans', 'spans.c', include_directories: public_include, dependencies: gst)
executable('day', 'day.c', dependencies: support)
