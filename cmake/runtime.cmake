# How built files get the C++ runtime and libcrypto; see "What it needs at run time" in
# docs/install.md.

# canon_link_runtime(TARGET) is for a command or a plug-in: a file that no C++ object or exception
# leaves, so that it can have a runtime of its own. That also spares it the loading of libstdc++.
function(canon_link_runtime target)
  target_link_options(${target} PRIVATE LINKER:--as-needed,--gc-sections)
  # A sanitizer's allocator must be seen by the shared libraries too.
  if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
  if(CANON_STATIC_RUNTIME)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  if(CANON_STATIC_LIBCRYPTO)
    # Only from beside the shared library, whose headers are the ones in use.
    cmake_path(REPLACE_FILENAME OPENSSL_CRYPTO_LIBRARY libcrypto.a OUTPUT_VARIABLE archive)
    target_link_libraries(${target} PRIVATE ${archive})
  endif()
endfunction()

# canon_link_new_runtime_parts(TARGET) is for libcanon.so, which must share the allocator and the
# state of exceptions with a C++ program. It takes from libstdc++.so what GCC 12's has too, and
# copies only the newer functions that it calls from libstdc++.a. A linker does that for a symbol
# that is declared hidden, since no shared library may satisfy one.
function(canon_link_new_runtime_parts target)
  separate_arguments(driver UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${driver} -print-file-name=libstdc++.so
    OUTPUT_VARIABLE shared OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${shared}
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  set(after_gcc_12 "GLIBCXX_3[.]4[.](3[1-9]|[4-9][0-9])|CXXABI_1[.]3[.](1[4-9]|[2-9][0-9])")
  string(REGEX MATCHALL "_[A-Za-z0-9_]+@@(${after_gcc_12})" symbols "${listing}")
  # The assembler keeps only declarations that are used, here by a section that the linker drops.
  list(TRANSFORM symbols REPLACE "(.+)@@.+"
    [[__asm__(".weak \1\\n.hidden \1\\n.pushsection .unused, \\"e\\"\\n.dc.a \1\\n.popsection")]])
  list(JOIN symbols ";\n" declarations)
  set(source ${PROJECT_BINARY_DIR}/new_runtime_parts.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "${declarations};\n")

  target_sources(${target} PRIVATE ${source})
  target_link_libraries(${target} PRIVATE ${shared})
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--gc-sections)
endfunction()
