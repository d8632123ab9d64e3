engine_sources += files('batch.c', 'sample.c')
