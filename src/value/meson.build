engine_sources += files('arena.c')
