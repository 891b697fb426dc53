data = get_option('datadir')

install_man('dice.1')
install_data('../LICENSE', install_dir: data / 'doc/dice')
foreach folder, place : {'../examples': 'dice/examples', '../docs': 'doc/dice'}
  install_subdir(folder, install_dir: data / place, strip_directory: true)
endforeach

install_data('completions/dice.bash', rename: 'dice', install_dir: data / 'bash-completion/completions')
install_data('completions/dice.zsh', rename: '_dice', install_dir: data / get_option('zsh_folder'))
install_data('completions/dice.fish', install_dir: data / 'fish/vendor_completions.d')

install_subdir('vim', install_dir: data / 'vim/vimfiles/pack/dice/start/dice', strip_directory: true)
install_subdir('textmate', install_dir: data / 'dice')
