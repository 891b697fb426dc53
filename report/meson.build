report = declare_dependency(include_directories: root, dependencies: support)
