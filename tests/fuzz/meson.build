fuzz_targets = declare_dependency(
  dependencies: [support, export],
  link_with: static_library('targets', 'audience.c', 'json.c', 'recordings.c', 'targets.c', 'texts.c', 'traces.c',
    rewind_source, dependencies: [support, export]))

emulator = find_program('exe_wrapper', required: false) # a cross file's
seeds = custom_target('seeds', output: 'seeds', input: 'seeds.py',
  command: [python, '-B', '@INPUT@', '@OUTPUT@', emulator.found() ? emulator : [],
    executable('scenes', 'scenes.c', dependencies: support)])

folders = ['-DSEEDS_DIR="@0@"'.format(seeds.full_path()),
  '-DFINDINGS_DIR="@0@"'.format(meson.current_source_dir() / 'findings')]

foreach name : ['cuts', 'replay']
  test(name, executable('test_' + name, 'test_' + name + '.c', c_args: folders, dependencies: fuzz_targets),
    args: '--tap', protocol: 'tap', suite: 'unit', depends: seeds, timeout: 300)
endforeach

# Only clang links it; see .ci/fuzz.
executable('fuzzer', 'fuzzer.c', dependencies: fuzz_targets, link_args: '-fsanitize=fuzzer', build_by_default: false)
