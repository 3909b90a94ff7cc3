app_sources = files(
  'capture.c',
  'main.c',
  'options.c',
  'output.c',
  'paths.c',
  'run.c',
  'screen.c',
  'signals.c',
)
