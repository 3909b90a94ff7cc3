# The part that tests link too.
rewind_source = files('rewind.c')

app_sources = rewind_source + files(
  'archive.c',
  'capture.c',
  'complain.c',
  'complete.c',
  'console.c',
  'diff.c',
  'gates.c',
  'main.c',
  'options.c',
  'output.c',
  'paths.c',
  'pick.c',
  'preferences.c',
  'progress.c',
  'reporter.c',
  'run.c',
  'screen.c',
  'showing.c',
  'signals.c',
  'step.c',
  'subject.c',
  'tuner.c',
)

microhttpd = dependency('libmicrohttpd', version: '>= 0.9.55', required: get_option('prometheus'))
app_sources += files(microhttpd.found() ? 'listener.c' : 'no_listener.c')
# Only its header: listener.c loads the library when it is needed.
microhttpd = microhttpd.partial_dependency(compile_args: true, includes: true)
