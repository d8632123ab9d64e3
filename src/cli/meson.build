cli_sources = files(
  'check.c',
  'command.c',
  'eval.c',
  'interrupt.c',
  'main.c',
  'output.c',
  'pipeline-file.c',
  'preview.c',
  'progress.c',
  'run.c',
)

penstock = executable('penstock', cli_sources,
  dependencies: [engine_dep, dependency('gio-unix-2.0')],
  build_by_default: false,
)
