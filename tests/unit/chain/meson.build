foreach name : ['counters', 'endless', 'finite']
  test(
    'chain ' + name,
    executable('test_' + name, name + '.c', 'walks.c', dependencies: [dist, cmocka]),
    suite: 'unit',
  )
endforeach
