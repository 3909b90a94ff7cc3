span_example = executable('spans', 'spans.c', include_directories: public_include, dependencies: gst)
