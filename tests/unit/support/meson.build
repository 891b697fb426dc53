test('support', executable('test_support', 'test_support.c', dependencies: [support, cmocka]))
