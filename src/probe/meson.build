probe_deps = [record]
probe = declare_dependency(
  dependencies: probe_deps,
  link_with: static_library('probe',
    'descriptor.c',
    'door.c',
    'machine.c',
    'proc.c',
    'process.c',
    dependencies: probe_deps,
    gnu_symbol_visibility: 'hidden'))
