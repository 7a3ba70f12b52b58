canon_add_command(bxm-canon
  arguments.cpp
  batch_reader.cpp
  convert.cpp
  digest_set.cpp
  failure.cpp
  hash.cpp
  help.cpp
  input.cpp
  main.cpp
  output.cpp
  output_file.cpp
  progress.cpp
  query.cpp
  record_failure.cpp
  stream.cpp
)
find_package(Threads REQUIRED)
target_link_libraries(bxm-canon PRIVATE Threads::Threads)

if(CANON_INSTALL)
  install(FILES bxm-canon.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
