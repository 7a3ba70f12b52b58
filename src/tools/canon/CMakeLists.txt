canon_add_command(bxm-canon
  ../bxm_canon.cpp
  alignment.cpp
  bad_input.cpp
  changes.cpp
  check.cpp
  conversion.cpp
  convert.cpp
  decompressor.cpp
  diff.cpp
  exact_reader.cpp
  hash.cpp
  identifier.cpp
  inspect.cpp
  manifest.cpp
  match_reader.cpp
  match_texts.cpp
  options.cpp
  position.cpp
  progress.cpp
  record_batch.cpp
  record_diff.cpp
  record_reader.cpp
  record_store.cpp
  source.cpp
  stream.cpp
  uniq.cpp
)
find_package(Threads REQUIRED)
target_link_libraries(bxm-canon PRIVATE canon_cli Threads::Threads ${CMAKE_DL_LIBS})

# Only their headers: the libraries are loaded when a compressed file is met.
find_path(CANON_ZLIB_INCLUDE zlib.h REQUIRED)
find_path(CANON_ZSTD_INCLUDE zstd.h REQUIRED)
target_include_directories(bxm-canon SYSTEM PRIVATE ${CANON_ZLIB_INCLUDE} ${CANON_ZSTD_INCLUDE})

canon_install_help(bxm-canon)
