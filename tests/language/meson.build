engine_tests += files(
  'test-drift.c',
  'test-druid-spec.c',
  'test-druid.c',
  'test-lat.c',
  'test-layout.c',
  'test-ocient.c',
  'test-schema.c',
)
