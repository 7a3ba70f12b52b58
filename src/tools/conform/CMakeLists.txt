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
  report.cpp
  run.cpp
)
target_link_libraries(canon_conform PUBLIC canon_mutator canon_cli)
target_link_libraries(bxm-canon PRIVATE canon_conform)

set(vectors vectors/valid.json vectors/invalid.json vectors/invalid-text.json)
set(spec spec/bytes.md spec/text.md)
list(TRANSFORM vectors PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM spec PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(built_in.cpp PROPERTIES
  COMPILE_DEFINITIONS CANON_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  OBJECT_DEPENDS "${vectors};${spec}")

if(CANON_INSTALL)
  install(FILES ${vectors} DESTINATION ${CMAKE_INSTALL_DATADIR}/canon/vectors)
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/vectors/reference.py
    DESTINATION ${CMAKE_INSTALL_DATADIR}/canon/vectors)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/spec DESTINATION ${CMAKE_INSTALL_DATADIR}/canon)
endif()
