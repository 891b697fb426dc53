foreach name : ['decimal', 'diagnostic', 'text']
  test(
    'report ' + name,
    executable(name + '_test', name + '_test.c', dependencies: [report, cmocka], build_by_default: false),
    suite: 'unit',
  )
endforeach
