engine_sources += files(
  'call.c',
  'evaluate.c',
  'evaluator.c',
  'function.c',
  'transformer.c',
)

subdir('functions')
