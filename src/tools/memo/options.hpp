// What the command line asks for.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace canon::memo {

struct Options {
  std::optional<std::string> cache;
  bool quiet = false;

  std::vector<std::string> command;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> variables;          // patterns
  std::vector<std::string> ignored_variables;  // patterns
  std::vector<std::string> salts;
  std::optional<std::string> name;
  bool clean_environment = false;
  bool allow_network = false;
  bool no_stdin = false;
  bool force = false;
  std::chrono::milliseconds lock_wait{};

  std::optional<std::chrono::milliseconds> older_than;
  std::optional<std::uint64_t> max_size;
};

}  // namespace canon::memo
