export_deps = [diagnose, dependency('json-glib-1.0')]
export = declare_dependency(
  dependencies: export_deps,
  link_with: static_library('export',
    'csv.c',
    'diff.c',
    'dot.c',
    'exposition.c',
    'formats.c',
    'html.c',
    'html_assets.c',
    'html_graph.c',
    'html_plots.c',
    'json.c',
    'prometheus.c',
    'profile_text.c',
    'text.c',
    'wording.c',
    dependencies: export_deps))
