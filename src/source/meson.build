source_deps = [probe, gst, libm, dependency('gmodule-no-export-2.0')]
source = declare_dependency(
  dependencies: source_deps,
  link_with: static_library('source',
    'description.c',
    'feed.c',
    'input.c',
    'launch.c',
    'path.c',
    'player.c',
    'readers.c',
    'stream.c',
    dependencies: source_deps))
