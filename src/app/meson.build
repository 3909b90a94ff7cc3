app_sources = files(
  'archive.c',
  'capture.c',
  'main.c',
  'options.c',
  'output.c',
  'paths.c',
  'preferences.c',
  'run.c',
  'screen.c',
  'signals.c',
  'step.c',
  'tuner.c',
)
