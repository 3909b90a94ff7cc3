shared_module('gsttopempty', 'empty_tracer.c', dependencies: gst)
executable('recordings', 'recordings.c', dependencies: [support, export], c_args: '-DGST_TOP="@0@"'.format(gst_top.full_path()))
executable('spans', 'spans.c', include_directories: public_include, dependencies: gst)
