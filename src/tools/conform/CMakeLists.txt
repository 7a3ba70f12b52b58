add_library(canon_mutator STATIC mutator.cpp shrink.cpp)
target_include_directories(canon_mutator PUBLIC ${PROJECT_SOURCE_DIR}/src)

# The command conform.
add_library(canon_conform OBJECT
  adapter.cpp
  built_in.cpp
  capture.cpp
  cases.cpp
  conform.cpp
  failure_text.cpp
  fuzz.cpp
  fuzz_inputs.cpp
  json_sample.cpp
  protocol.cpp
  report.cpp
  run.cpp
)
target_link_libraries(canon_conform PUBLIC canon_mutator canon_cli)
target_link_libraries(bxm-canon PRIVATE canon_conform)

set(vectors valid.json invalid.json invalid-text.json jcs.json matrix.json tuf.json)
list(TRANSFORM vectors PREPEND ${PROJECT_SOURCE_DIR}/vectors/)

# Before C++26, #embed is an extension.
set_property(SOURCE built_in.cpp PROPERTY COMPILE_OPTIONS
  $<IF:$<CXX_COMPILER_ID:GNU>,-Wno-c++26-extensions,-Wno-c23-extensions>)
# A compiler cache does not see what #embed reads, unless that changes the command line too.
file(GLOB specification ${PROJECT_SOURCE_DIR}/spec/*.md)
foreach(embedded IN LISTS vectors specification)
  file(MD5 ${embedded} digest)
  set_property(SOURCE built_in.cpp APPEND PROPERTY COMPILE_DEFINITIONS CANON_EMBEDS_${digest})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})
endforeach()

if(CANON_INSTALL)
  install(FILES ${vectors} DESTINATION ${CMAKE_INSTALL_DATADIR}/canon/vectors)
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/vectors/reference.py
    ${PROJECT_SOURCE_DIR}/vectors/forms_reference.py
    DESTINATION ${CMAKE_INSTALL_DATADIR}/canon/vectors)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/spec DESTINATION ${CMAKE_INSTALL_DATADIR}/canon)
endif()
