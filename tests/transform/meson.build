engine_tests += files(
  'test-examples.c',
)
