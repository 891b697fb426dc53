autocmd BufRead,BufNewFile *.dice setfiletype dice
autocmd BufRead * if getline(1) =~# '^#!.*\<dice\>' | setlocal filetype=dice | endif
