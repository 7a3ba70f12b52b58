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
  completions.cpp
  failure.cpp
  help.cpp
  input.cpp
  manual.cpp
  output.cpp
  output_file.cpp
  program.cpp
)
target_link_libraries(canon_cli PUBLIC canon_os canon::canon_static)
target_include_directories(canon_cli SYSTEM PUBLIC ${CANON_XXHASH_INCLUDE})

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

# canon_install_help(NAME) installs the man page and the completions that a command prints. A cross
# build can do that only with an emulator.
function(canon_install_help name)
  if(NOT CANON_INSTALL OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
    return()
  endif()
  set(data ${CMAKE_INSTALL_DATADIR})
  set(requests "help --man" "completions bash" "completions zsh" "completions fish")
  set(files ${name}.1 ${name} _${name} ${name}.fish)
  set(destinations ${CMAKE_INSTALL_MANDIR}/man1 ${data}/bash-completion/completions
    ${data}/zsh/site-functions ${data}/fish/vendor_completions.d)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/help)
  file(MAKE_DIRECTORY ${folder})
  foreach(request file destination IN ZIP_LISTS requests files destinations)
    separate_arguments(request)
    add_custom_command(TARGET ${name} POST_BUILD COMMAND ${name} ${request} > ${folder}/${file})
    install(FILES ${folder}/${file} DESTINATION ${destination})
  endforeach()
endfunction()
