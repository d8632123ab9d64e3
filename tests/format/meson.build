engine_tests += files(
  'test-delimited.c',
  'test-digest.c',
  'test-json-keys.c',
  'test-scanning.c',
)

executable('mangle', 'mangle.c', dependencies: engine_dep)
