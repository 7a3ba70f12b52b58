// A command with its outputs, in the folder where it runs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/memo/cache.hpp"
#include "tools/memo/options.hpp"

namespace canon::memo {

// Whether Memo gave this name to its work in progress beside some output.
bool is_work_name(std::string_view name);

struct Output {
  std::string path;   // below the working folder
  std::string place;  // the same, absolute

  // Beside the output: one being made, and one on its way out. The cache or the aside folder has
  // all that is in `spare`, but `outgoing` may hold the only copy of something.
  [[nodiscard]] std::string spare() const { return beside(".new"); }
  [[nodiscard]] std::string outgoing() const { return beside(".old"); }

  // The first folder on the way to the output that is a link or not a folder, if there is one.
  [[nodiscard]] std::optional<std::string> obstacle() const;

 private:
  [[nodiscard]] std::string beside(std::string_view suffix) const;
};

struct Job {
  // Throws Failure for outputs or variables that are wrong on their face.
  explicit Job(const Options& chosen);

  // Throws Failure if replacing an output could harm anything that the job needs.
  void check_outputs() const;

  // These take resolved paths. Input folders and patterns skip the outputs and Memo's own files.
  [[nodiscard]] bool skips(std::string_view place) const;
  [[nodiscard]] bool skips(const os::Resolved& route) const;
  [[nodiscard]] bool skips_some_of(std::string_view folder) const;

  [[nodiscard]] os::Resolved resolve(const std::string& path) const {
    return os::resolve(folder, path);
  }
  // Throws Failure if there is no such program.
  [[nodiscard]] std::string program() const;

  [[nodiscard]] std::string label() const;
  // Of the job wherever it is checked out, and of this folder's outputs whatever the command.
  [[nodiscard]] Digest identity() const;
  [[nodiscard]] Digest site() const;

  const Options& options;
  std::string folder;
  std::string state;
  Cache cache;
  std::vector<Output> outputs;  // by path

 private:
  std::vector<std::string> skipped_;
};

}  // namespace canon::memo
