// The program under test: started for each question, or once for many.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "tools/conform/protocol.hpp"

namespace canon::conform {

struct AdapterSettings {
  std::vector<std::string> command;
  std::chrono::seconds timeout;
  bool batch;
};

class Adapter {
 public:
  explicit Adapter(AdapterSettings settings);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  ~Adapter();

  // Throws if the command cannot be started, or does not speak the batch protocol where it should.
  // Many threads may call this at once, and each then has a process of its own.
  [[nodiscard]] Answer ask(const Question& question);

  // Ends the input of each batch process, and gives it time to exit by itself.
  void finish();

 private:
  class BatchProcess;

  std::unique_ptr<BatchProcess> take_process();

  AdapterSettings settings_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<BatchProcess>> idle_;
};

// A request of the batch protocol, without its line feed.
std::string request_line(std::uint64_t id, std::string_view operation, std::string_view input);

}  // namespace canon::conform
