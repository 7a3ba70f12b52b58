// Turning the system calls of a command into entries of its AccessLog.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tools/memo/access_log.hpp"
#include "tools/memo/standard_input.hpp"
#include "tools/memo/tracer.hpp"

namespace canon::memo {

class CallDecoder {
 public:
  // `standard_input` is the command's.
  CallDecoder(const Job& job, AccessLog& log, const os::Descriptor& standard_input);

  // Call it while the thread waits. The first reason not to store the run ends the recording.
  Tracer::Reply decode(const seccomp_notif& notification) noexcept;

  std::optional<std::string> refusal;
  StandardInput::Use standard_input_use = StandardInput::Use::none;

 private:
  void record(const SystemCall& call);
  void record_path_call(const SystemCall& call, Node& node);
  void use_descriptor(const std::string& path, Action action);
  void open(Node& node, std::uint64_t flags);
  void run(Node& program, int depth);
  void use_address(std::uint64_t address, std::uint64_t size, bool binds);
  void use_network(std::string_view what) const;
  [[nodiscard]] bool is_ring_of_libuv() const;

  // These give nothing where the call itself is going to fail.
  Node* node_of(const SystemCall& call, int shift, bool follow);
  Node* resolve(int descriptor, std::string_view path, bool follow);
  bool read_memory(std::uint64_t address, void* into, std::size_t size) const;
  [[nodiscard]] std::optional<std::string> read_string(std::uint64_t address) const;

  [[nodiscard]] std::uint64_t argument(int index) const { return call_.args[index]; }
  [[nodiscard]] std::uint64_t flags_of(const SystemCall& call) const;
  [[nodiscard]] std::string in_proc(std::string_view name) const;
  [[nodiscard]] Look kind_of_look() const;
  [[nodiscard]] bool has_option(std::string_view letters,
                                std::initializer_list<std::string_view> prefixes) const;
  void look(Node& node);

  const Job& job_;
  AccessLog& log_;
  os::Stamp standard_input_;
  std::map<int, os::Stamp> inherited_;
  std::set<std::string> bound_names_;  // of abstract sockets
  std::set<pid_t> epoll_users_;
  std::map<const Node*, std::string> interpreters_;

  // Of the call at hand.
  AccessLog::Caller caller_;
  seccomp_data call_{};
  Tracer::Reply reply_{};
};

}  // namespace canon::memo
