record_deps = [base]
record = declare_dependency(
  dependencies: record_deps,
  link_with: static_library('record',
    'counters.c',
    'decode.c',
    'encode.c',
    'entity.c',
    'episode.c',
    'file.c',
    'histogram.c',
    'mask.c',
    'recorder.c',
    'request.c',
    'spool.c',
    'tick.c',
    'tracks.c',
    dependencies: record_deps,
    gnu_symbol_visibility: 'hidden'))
