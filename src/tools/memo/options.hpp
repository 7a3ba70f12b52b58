// The command line.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace canon::memo {

struct Options {
  std::optional<std::string> cache;
  bool quiet = false;
  bool help = false;

  std::vector<std::string> command;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> variables;
  std::optional<std::string> name;
  std::string salt;
  bool no_stdin = false;
  std::chrono::milliseconds lock_wait = std::chrono::hours(1);

  std::optional<std::chrono::milliseconds> older_than;
  std::optional<std::uint64_t> max_size;
};

// Which flags a command takes, besides --cache, --quiet and --help.
enum class Takes { nothing, job, limits };

// Reads what follows the name of the command. Throws Failure.
Options parse_options(std::span<char* const> arguments, Takes takes);

// Where the cache is, and where recovered files and locks are: as the user spells it, and resolved.
std::string cache_path(const Options& options);
std::string state_path();
std::string cache_folder(const Options& options);
std::string state_folder();

}  // namespace canon::memo
