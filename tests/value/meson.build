engine_tests += files(
  'test-bind.c',
)
