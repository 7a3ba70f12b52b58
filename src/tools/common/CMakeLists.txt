# The system calls of the tools.
add_library(canon_os STATIC
  descriptor.cpp
  files.cpp
  host.cpp
  interrupts.cpp
  memory.cpp
  process.cpp
  read.cpp
  replacement.cpp
  system.cpp
)
target_include_directories(canon_os PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(canon_os PUBLIC _FILE_OFFSET_BITS=64)

# What a tool shows its user: options, help, messages, and the files that a command line names.
add_library(canon_cli STATIC
  amounts.cpp
  arguments.cpp
  failure.cpp
  help.cpp
  input.cpp
  output.cpp
  output_file.cpp
  program.cpp
)
target_link_libraries(canon_cli PUBLIC canon_os canon::canon_static)

# canon_add_command(NAME SOURCE...) builds and installs a command.
function(canon_add_command name)
  add_executable(${name} ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/huge_new.cpp)
  target_link_libraries(${name} PRIVATE canon_os canon::canon_static)
  target_link_options(${name} PRIVATE LINKER:--wrap=_Znwm)
  canon_link_runtime(${name})
  if(CANON_INSTALL)
    install(TARGETS ${name})
  endif()
endfunction()
