// A command with its flags, in the folder where it runs, which is called the project.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/memo/cache.hpp"
#include "tools/memo/options.hpp"

namespace canon::memo {

// These are resolved. The state folder holds the locks and the recovered files.
std::string cache_folder(const Options& options);
std::string state_folder();
// The folder that an XDG variable names, or its default below the home folder.
std::string user_folder(const std::string& variable, std::string_view below_home);

// The name beside `path` for Memo's work in progress on it. A suffix is ".new" or ".old".
std::string work_path(std::string_view path, std::string_view suffix);

struct Job {
  // Throws Failure for flags that are wrong on their face.
  explicit Job(const Options& chosen);

  // Follows the links to the outputs as they are now.
  void locate_outputs();
  // Takes out of our own environment what --clean-env keeps from the command.
  void clean_environment() const;

  // These take resolved paths.
  [[nodiscard]] bool owns(std::string_view path) const;
  [[nodiscard]] bool belongs_to_memo(std::string_view path) const;
  // Relative if it is in the project.
  [[nodiscard]] std::string shown(std::string_view path) const;
  [[nodiscard]] std::string absolute(std::string_view path) const {
    return path.starts_with('/') ? std::string(path) : join(folder, path == "." ? "" : path);
  }

  [[nodiscard]] std::string label() const;
  // Where a restore makes its files before it moves them into place.
  [[nodiscard]] std::string staging_folder() const {
    return work_path(join(folder, id.hex()), ".new");
  }

  const Options& options;
  std::string folder;
  std::string shell_folder;  // the same as $PWD spells it
  std::string state;
  Cache cache;
  Key key;
  Digest id{};                      // names this job in this folder
  std::vector<Variable> variables;  // those that count
  bool names_project = false;       // in an argument or such a variable
  std::vector<std::string> owned;   // the outputs, and the folders that they are links to
};

// Looks for the project's path in a text that comes in pieces.
class ProjectPathSearch {
 public:
  explicit ProjectPathSearch(const Job& job) : job_(job) {}

  ProjectPathSearch& add(std::string_view piece);
  [[nodiscard]] bool found() const { return found_; }

 private:
  const Job& job_;
  std::string tail_;
  bool found_ = false;
};

}  // namespace canon::memo
