# Writes the C file that defines kkh_generator_version: a hash of the files named in the file LIST, which is
# the same whatever line endings a checkout has.
#   cmake -DFOLDER=SOURCE_DIR -DLIST=FILE -DOUTPUT=generator_version.c -P GeneratorVersion.cmake
cmake_minimum_required(VERSION 3.21)

file(STRINGS ${LIST} files)
set(hashes "")
foreach(file IN LISTS files)
  file(READ ${FOLDER}/${file} text)
  string(REPLACE "\r" "" text "${text}")
  string(SHA256 hash "${text}")
  string(APPEND hashes "${file} ${hash}\n")
endforeach()
string(SHA256 version "${hashes}")
file(WRITE ${OUTPUT} "extern const char kkh_generator_version[];\nconst char kkh_generator_version[] = \"${version}\";\n")
