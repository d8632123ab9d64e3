engine_sources += files(
  'call.c',
  'evaluate.c',
  'evaluator.c',
  'function.c',
  'functions/catalog.c',
  'functions/characters.c',
  'functions/epoch.c',
  'functions/jmespath-collections.c',
  'functions/jmespath-operators.c',
  'functions/jmespath-scalars.c',
  'functions/lat-number.c',
  'functions/lat-regex.c',
  'functions/lat-text.c',
  'functions/lat-time.c',
  'functions/letter-case.c',
  'functions/regex-syntax.c',
  'functions/regex.c',
  'transformer.c',
)

engine_deps += dependency('libpcre2-8')
