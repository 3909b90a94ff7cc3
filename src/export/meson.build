export_deps = [diagnose, dependency('json-glib-1.0')]
export = declare_dependency(
  dependencies: export_deps,
  link_with: static_library('export',
    'formats.c',
    'json.c',
    'text.c',
    dependencies: export_deps))
