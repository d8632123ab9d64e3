engine_tests += files(
  'test-druid.c',
  'test-lat.c',
  'test-ocient.c',
)
