engine_tests += files(
  'test-examples.c',
  'test-reference.c',
)
