project(
  'dice',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wconversion',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wformat=2',
    '-Wvla',
    '-Wwrite-strings',
    '-Wundef',
  ),
  language: 'c',
)

# Each shared library costs a tenth of a millisecond at start-up, which is most of a one-liner.
static = get_option('static')
root = include_directories('.')
gc = dependency('bdw-gc', static: static)
gmp = dependency('gmp', static: static)
utf8proc = dependency('libutf8proc', static: static)
libm = cc.find_library('m', required: false)

subdir('support')
subdir('lexer')
subdir('parser')
subdir('stdlib')
subdir('eval/dist')
subdir('eval')
subdir('report')
subdir('cli')
subdir('tests')
