shared_module('luhn', 'examples/plugin/luhn.c', name_prefix: '', include_directories: '../include')
