subdir('elements')
subdir('programs')
subdir('split')

support = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [source, ui],
  link_with: static_library('support', 'support/desk.c', 'support/golden.c', 'support/reading.c',
    'support/rig.c',
    c_args: '-DSCREENS_DIR="@0@"'.format(meson.current_source_dir() / 'screens'),
    dependencies: [source, ui]))

# unit/test_NAME.c: exact, on made-up records.
unit_tests = [
  'readers',
  'advice',
  'backlog',
  'census',
  'dashboard',
  'functions',
  'export',
  'history',
  'gates',
  'gpus',
  'idle',
  'late',
  'machine',
  'mask',
  'merger',
  'model',
  'properties',
  'prometheus',
  'record',
  'settings',
  'spool',
  'stall',
  'tape',
  'verdict',
  'views',
]

# live/test_NAME.py: the real program on real pipelines. They time things, so they run one at a time.
live_tests = [
  'attach',
  'command',
  'completion',
  'endings',
  'estimate',
  'gates',
  'functions',
  'gpu',
  'install',
  'limits',
  'logs',
  'shark',
  'launch',
  'measure',
  'prometheus',
  'recording',
  'stock',
  'stress',
  'reports',
  'terminal',
  'timeline',
  'tuning',
  'verdicts',
]

foreach name : unit_tests
  test(name,
    executable('test_' + name, 'unit/test_' + name + '.c', name == 'tape' ? rewind_source : [],
      name in ['backlog', 'late', 'functions'] ? pace_sources : [],
      dependencies: [support, source, export, ui, gst]),
    args: '--tap', # not the default of an old GLib
    protocol: 'tap', suite: 'unit', depends: test_programs, timeout: 120)
endforeach

python = find_program('python3')
foreach name : ['layers', 'manual']
  test(name, python, args: ['-B', files('unit/test_' + name + '.py')], protocol: 'tap', suite: 'unit')
endforeach
if meson.can_run_host_binaries() # to make the seeds
  subdir('fuzz')
endif

foreach name : live_tests
  test(name, python, args: ['-B', files('live/test_' + name + '.py')],
    env: {'GTOP_BUILD': meson.project_build_root()},
    depends: [gst_top, manual_page, span_example, tracer_plugin, test_elements, split_plugin, test_programs],
    protocol: 'tap', suite: 'live', is_parallel: false, timeout: 900)
endforeach
