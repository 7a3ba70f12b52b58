# Installing the library, its CMake and pkg-config packages, and the .deb and tarball. The tools
# have install rules of their own. All of it may be moved after it is installed.
include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/install)

install(TARGETS canon canon_static EXPORT canon)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)

# -lbxm_canon. The static one is a linker script, so that a C program needs no further flags.
file(MAKE_DIRECTORY ${generated})
file(CREATE_LINK libcanon.so ${generated}/libbxm_canon.so SYMBOLIC)
file(CONFIGURE OUTPUT ${generated}/libbxm_canon.a CONTENT "INPUT(libcanon.a -lcrypto -lstdc++ -lm)\n")
install(FILES ${generated}/libbxm_canon.so ${generated}/libbxm_canon.a TYPE LIB)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/canon)
install(EXPORT canon NAMESPACE canon:: FILE canon-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${generated}/canon-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/canon-config.cmake ${generated}/canon-config-version.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH libdir_to_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/canon.pc.in ${generated}/canon.pc @ONLY)
install(FILES ${generated}/canon.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_NAME libcanon)
  set(CPACK_PACKAGE_VENDOR "The libcanon project")
  set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
  set(CPACK_PACKAGE_DESCRIPTION
    "The C and C++ library with its headers, and the commands bxm-canon and bxm-memo.")
  set(CPACK_PACKAGE_FILE_NAME
    libcanon-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  # The CMake and pkg-config packages look for libcrypto, and bxm-canon loads the other two itself.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libssl-dev, libzstd1, zlib1g")
  if(NOT CANON_STATIC_RUNTIME)
    # dpkg-shlibdeps passes over symbols that the system's own libstdc++ does not know.
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libstdc++6 (>= 16)")
  endif()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  include(CPack)
endif()

# scripts/check-install builds these outside the checkout; here they get commands for the linter.
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  file(GLOB users tests/install/*.c tests/install/*.cpp)
  add_library(canon_users OBJECT EXCLUDE_FROM_ALL ${users})
  target_link_libraries(canon_users PRIVATE canon::canon)
  set_target_properties(canon_users PROPERTIES UNITY_BUILD OFF)
endif()
