probe_deps = [cc.find_library('dl', required: false), record]
probe = declare_dependency(
  dependencies: probe_deps,
  link_with: static_library('probe',
    'descriptor.c',
    'door.c',
    'drm.c',
    'effort.c',
    'gpu.c',
    'machine.c',
    'modules.c',
    'nvml.c',
    'proc.c',
    'process.c',
    dependencies: probe_deps,
    gnu_symbol_visibility: 'hidden'))
