model_deps = [record, libm]
model = declare_dependency(
  dependencies: model_deps,
  link_with: static_library('model',
    'attribution.c',
    'change.c',
    'devices.c',
    'figures.c',
    'flow.c',
    'format.c',
    'graph_layout.c',
    'history.c',
    'journal.c',
    'metrics.c',
    'model.c',
    'snapshot.c',
    'summary.c',
    'timeline.c',
    dependencies: model_deps))
