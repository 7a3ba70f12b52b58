// How the functions of canon::os fail: they throw std::system_error, whose what() reads like
// "order.json: No such file or directory". The name is as the user gave it, so pass the message
// through canon::printable before showing it.
#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace canon::os {

[[noreturn]] inline void fail(std::string_view subject, int number = errno) {
  throw std::system_error(number, std::generic_category(), std::string(subject));
}

// Makes a system call, again if a signal interrupts it.
template <class Call>
auto retry(Call call) {
  auto result = call();
  while (result == -1 && errno == EINTR) result = call();
  return result;
}

// The same, and throws if the call fails.
template <class Call>
auto must(std::string_view subject, Call call) {
  const auto result = retry(call);
  if (result == -1) fail(subject);
  return result;
}

}  // namespace canon::os
