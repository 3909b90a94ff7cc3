ui_deps = [diagnose, dependency('ncursesw')]
ui = declare_dependency(
  dependencies: ui_deps,
  link_with: static_library('ui',
    'canvas.c',
    'dashboard.c',
    'header.c',
    'keys.c',
    'popup.c',
    'table.c',
    'terminal.c',
    'theme.c',
    'widgets.c',
    dependencies: ui_deps))
