engine_tests += files(
  'test-delimited.c',
)
