canon_add_command(bxm-canon
  ../bxm_canon.cpp
  batch_reader.cpp
  convert.cpp
  digest_set.cpp
  document.cpp
  hash.cpp
  inspect.cpp
  progress.cpp
  query.cpp
  record_failure.cpp
  stream.cpp
)
find_package(Threads REQUIRED)
target_link_libraries(bxm-canon PRIVATE canon_cli Threads::Threads)

canon_install_help(bxm-canon)
