# find_package(canon) gives canon::canon, which is shared, and canon::canon_static.
include(CMakeFindDependencyMacro)
find_dependency(OpenSSL COMPONENTS Crypto)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/canon-targets.cmake)
