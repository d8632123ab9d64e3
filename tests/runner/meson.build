engine_tests += files(
  'test-run-log.c',
)
