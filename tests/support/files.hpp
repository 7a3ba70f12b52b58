// Where tests find their files. CTest sets CANON_DATA and CANON_SOURCE.
#pragma once

#include <string>
#include <vector>

namespace canon::test {

// The path of `name` in the public test files, or in the source tree.
std::string public_path(const std::string& name);
std::string source_path(const std::string& name);

// Both throw if there is no such thing. The list is of names alone, in order.
std::string read_file(const std::string& path);
std::vector<std::string> list_folder(const std::string& path);

// Whether the public test files are absent, which throws instead if CI is "true".
bool public_data_is_absent();

}  // namespace canon::test

#define SKIP_WITHOUT_PUBLIC_DATA()            \
  if (::canon::test::public_data_is_absent()) \
  GTEST_SKIP() << "the public test data is absent: " << ::canon::test::public_path("")
