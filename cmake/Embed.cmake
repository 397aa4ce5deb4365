# Writes the C file behind src/base/embedded.h.
#   cmake -DFOLDER=assets -DFILES=a.json;b/c.json -DOUTPUT=embedded.c -P Embed.cmake
cmake_minimum_required(VERSION 3.21)

set(arrays "")
set(rows "")
set(index 0)
string(REPEAT "0x..," 32 line)
foreach(file IN LISTS FILES)
  file(READ ${FOLDER}/${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
  string(APPEND arrays "static const unsigned char file_${index}[] = {\n${bytes}0};\n")
  string(APPEND rows "{\"${file}\", file_${index}, sizeof file_${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${arrays}"
  "const kkh_embedded_file kkh_embedded_files[] = {\n${rows}{NULL, NULL, 0}};\n")
