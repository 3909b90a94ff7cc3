diagnose_deps = [model]
diagnose = declare_dependency(
  dependencies: diagnose_deps,
  link_with: static_library('diagnose',
    'advice.c',
    'bottleneck.c',
    'diagnose.c',
    'estimate.c',
    'evidence.c',
    'graph.c',
    'launch_text.c',
    'load.c',
    'notes.c',
    'pace.c',
    'stall.c',
    'verdict.c',
    dependencies: diagnose_deps))
