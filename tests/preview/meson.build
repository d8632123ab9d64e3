engine_tests += files(
  'test-editing.c',
  'test-lineage.c',
  'test-preview.c',
  'test-reuse.c',
  'test-starter.c',
  'test-table-text.c',
)
