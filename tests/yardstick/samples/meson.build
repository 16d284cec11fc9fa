project('sample', 'c', default_options: ['c_std=c11', 'warning_level=3', 'werror=true'])

cc = meson.get_compiler('c')
found = configuration_data()
found.set('HAVE_MEMMOVE', cc.has_function('memmove'))
found.set('HAVE_NO_SUCH_FUNCTION', cc.has_function('no_such_function'))
found.set('HAVE_NO_SUCH_FLAG', cc.has_argument('-Wno-such-flag'))
found.set('HAVE_PACKED', cc.has_function_attribute('packed'))
found.set('LONG_DOUBLE_SIZE', cc.sizeof('long double'))
found.set_quoted('COMPILER', cc.get_id())
configure_file(output: 'config.h', configuration: found)

checksum = shared_library(
  'checksum',
  'checksum.c',
  dependencies: cc.find_library('z'),
  gnu_symbol_visibility: 'hidden',
)
test('sample', executable('sample', 'main.c', link_with: checksum, dependencies: dependency('threads')))
