probe_deps = [record]
probe = declare_dependency(
  dependencies: probe_deps,
  link_with: static_library('probe',
    'machine.c',
    'proc.c',
    dependencies: probe_deps,
    gnu_symbol_visibility: 'hidden'))
