engine_sources += files(
  'diagnostic.c',
  'expr.c',
  'format-spec.c',
  'plan.c',
  'selection.c',
  'span.c',
  'spelling.c',
)
