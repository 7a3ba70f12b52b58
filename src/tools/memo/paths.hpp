// Paths as text. Nothing here looks at the disk.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace canon::memo {

// Either part may be empty, and "." as the folder is left out.
inline std::string join(std::string_view folder, std::string_view name) {
  if (name.empty()) return std::string(folder);
  if (folder.empty() || folder == ".") return std::string(name);
  std::string path;
  path.reserve(folder.size() + 1 + name.size());
  return path.append(folder).append(folder == "/" ? "" : "/").append(name);
}

// Empty for a path of one name.
inline std::string_view parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : std::max<std::size_t>(slash, 1));
}

inline std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Whether `path` is `folder` or lies below it.
inline bool within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

inline bool is_hex(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// The way from one absolute path to another, such as "../b".
inline std::string relative_to(std::string_view folder, std::string_view path) {
  std::string way = ".";
  for (; !within(path, folder); folder = parent_of(folder)) way = join(way, "..");
  return join(way, path.substr(std::min(path.size(), folder.size() + (folder != "/"))));
}

inline bool has_wildcard(std::string_view path) {
  return path.find_first_of("*?[") != std::string_view::npos;
}

// The names in a path, without the empty ones and ".".
inline std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> names;
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    if (!name.empty() && name != ".") names.emplace_back(name);
    path.remove_prefix(std::min(name.size() + 1, path.size()));
  }
  return names;
}

// One spelling for "./a//b/". It keeps "..", whose meaning depends on links.
inline std::string tidy(std::string_view path) {
  std::string tidied = path.starts_with('/') ? "/" : ".";
  for (const std::string& name : split_path(path)) tidied = join(tidied, name);
  return tidied;
}

}  // namespace canon::memo
