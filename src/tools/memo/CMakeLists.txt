find_package(Threads REQUIRED)

canon_add_command(bxm-memo
  aside.cpp
  cache.cpp
  content.cpp
  explain.cpp
  file_hashes.cpp
  find_inputs.cpp
  job.cpp
  log.cpp
  lookup.cpp
  main.cpp
  options.cpp
  output_lock.cpp
  parallel.cpp
  records.cpp
  recovery.cpp
  report.cpp
  restore.cpp
  run.cpp
  search.cpp
  snapshot.cpp
  standard_input.cpp
  store.cpp
  tree.cpp
  upkeep.cpp
  watch.cpp
  arrivals.cpp
  locks.cpp
  output_pipes.cpp
  relay.cpp
  thread.cpp
)
target_link_libraries(bxm-memo PRIVATE Threads::Threads)

if(CANON_INSTALL)
  install(FILES bxm-memo.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
