engine_tests += files(
  'test-causes.c',
  'test-editing.c',
  'test-lineage.c',
  'test-preview.c',
  'test-reuse.c',
  'test-starter.c',
  'test-table-text.c',
)
