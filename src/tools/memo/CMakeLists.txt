canon_add_command(bxm-memo
  access_log.cpp
  cache.cpp
  call_decoder.cpp
  declared_inputs.cpp
  execution.cpp
  file_hashes.cpp
  job.cpp
  locks.cpp
  log.cpp
  lookup.cpp
  main.cpp
  output_pipes.cpp
  parallel.cpp
  records.cpp
  recovery.cpp
  restore.cpp
  run.cpp
  standard_input.cpp
  summary.cpp
  system_calls.cpp
  tracer.cpp
  upkeep.cpp
)
find_package(Threads REQUIRED)
target_link_libraries(bxm-memo PRIVATE canon_cli Threads::Threads)

canon_install_help(bxm-memo)
