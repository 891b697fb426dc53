#!/bin/sh
# Writes the given library files to standard output as C, for stdlib/library.h.
set -eu
echo '#include "stdlib/library.h"'
number=0
for file; do
    number=$((number + 1))
    echo "static const unsigned char text_${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo 'const Source library_files[] = {'
number=0
for file; do
    number=$((number + 1))
    echo "{\"${file##*/}\", 0, (const char *)text_$number, sizeof text_$number - 1, true},"
done
echo '};'
echo "const size_t library_file_count = $#;"
