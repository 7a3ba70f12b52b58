# A toolchain file: Clang 22, on the C++ library of the g++ on the PATH. By itself Clang looks for
# one only under /usr, where it may find an older one.
execute_process(COMMAND g++ -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${libgcc} libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_folder)

set(CMAKE_C_COMPILER clang-22 --gcc-install-dir=${gcc_folder})
set(CMAKE_CXX_COMPILER clang++-22 --gcc-install-dir=${gcc_folder})
set(CMAKE_LINKER_TYPE LLD)
