configure_file(input: 'gst-top.pc.in', output: 'gst-top.pc', install_dir: get_option('libdir') / 'pkgconfig',
  configuration: {
    'prefix': '${pcfiledir}/..' / to_prefix['libdir'],
    'includedir': '${prefix}' / get_option('includedir'),
    'tracerdir': '${prefix}' / tracer_dir,
    'version': meson.project_version(),
  })

if not get_option('viewer')
  subdir_done()
endif

datadir = get_option('datadir')
docdir = datadir / 'doc' / 'gst-top'
install_data('gst-top.bash', rename: 'gst-top', install_dir: datadir / 'bash-completion' / 'completions')
install_data('gst-top.zsh', rename: '_gst-top', install_dir: datadir / 'zsh' / 'site-functions')
install_data('../docs/diff.schema.json', '../docs/report.schema.json', '../examples/prometheus/alerts.yml',
  install_dir: datadir / 'gst-top')
install_data('../README.md', '../CHANGELOG.md', install_dir: docdir)
install_subdir('../docs', install_dir: docdir)
install_subdir('../examples', install_dir: docdir, exclude_files: 'meson.build')

manual_page = custom_target(input: '../docs/cli.md', output: 'gst-top.1', capture: true,
  command: [find_program('make_man.py'), '@INPUT@', meson.project_version()],
  install: true, install_dir: get_option('mandir') / 'man1')
