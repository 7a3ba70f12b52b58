// An open file, pipe or device, with the name that errors call it by.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace canon::os {

inline constexpr int kForever = -1;  // as the time limit of poll(2)

class Descriptor {
 public:
  Descriptor() = default;
  // Takes over `number` and closes it in the end, unless it is a standard stream below.
  Descriptor(int number, std::string name) noexcept : number_(number), name_(std::move(name)) {}
  Descriptor(Descriptor&& other) noexcept { swap(other); }
  Descriptor& operator=(Descriptor other) noexcept {
    swap(other);
    return *this;
  }
  ~Descriptor();

  // The flags are those of open(2). Child processes never inherit the descriptor.
  static Descriptor open(const std::string& path, int flags, unsigned mode = 0666);
  static Descriptor open_to_read(const std::string& path);

  static Descriptor standard_input() { return borrowed(0, "standard input"); }
  static Descriptor standard_output() { return borrowed(1, "standard output"); }
  static Descriptor standard_error() { return borrowed(2, "standard error"); }

  explicit operator bool() const noexcept { return number_ >= 0; }
  [[nodiscard]] int number() const noexcept { return number_; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  void set_name(std::string name) noexcept { name_ = std::move(name); }

  [[nodiscard]] bool is_terminal() const noexcept;
  // Whether both are the same regular file.
  [[nodiscard]] bool same_file(const Descriptor& other) const;
  // If this is a regular file, its size, and how much of it lies after the position.
  [[nodiscard]] std::optional<std::uint64_t> size() const;
  [[nodiscard]] std::optional<std::uint64_t> size_left() const;

  // Waits for at least one byte and returns how many it read; 0 at the end.
  [[nodiscard]] std::size_t read_some(std::span<char> room) const;
  // Whether read_some would return without waiting, now or within `patience`.
  [[nodiscard]] bool readable(std::chrono::milliseconds patience = {}) const;
  // If this is a pipe, lets its writer run further ahead of us.
  void widen_pipe() const noexcept;

  // Writes all of it.
  void write(std::string_view data) const;
  // Waits until what was written is on the disk.
  void sync() const;
  // Some file systems report a failed write only here, so call it after writing.
  void close();

 private:
  static Descriptor borrowed(int number, std::string name) noexcept;
  void swap(Descriptor& other) noexcept;

  int number_ = -1;
  bool owned_ = true;
  std::string name_;
};

}  // namespace canon::os
