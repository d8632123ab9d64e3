engine_sources += files(
  'diagnostic.c',
  'expr.c',
  'format-spec.c',
  'plan.c',
  'selection.c',
  'source-spec.c',
  'span.c',
  'spelling.c',
)
