engine_sources += files('arena.c')
engine_sources += files('datetime.c', 'zone.c')
