#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace canon::test {
namespace {

std::string environment(const char* name, const char* fallback) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

}  // namespace

std::string public_path(const std::string& name) {
  return environment("CANON_DATA", "../shared/data") + "/" + name;
}

std::string source_path(const std::string& name) {
  return environment("CANON_SOURCE", ".") + "/" + name;
}

std::string read_file(const std::string& path) {
  std::string content(std::filesystem::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content))) {
    throw std::runtime_error("cannot read " + path);
  }
  return content;
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool public_data_is_absent() {
  if (std::filesystem::is_directory(public_path(""))) return false;
  if (environment("CI", "") != "true") return true;
  throw std::runtime_error("the public test data is absent: " + public_path(""));
}

}  // namespace canon::test
