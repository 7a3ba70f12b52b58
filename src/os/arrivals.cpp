#include "os/arrivals.hpp"

#include <sys/inotify.h>

namespace canon::os {

std::optional<int> Arrivals::watch(const std::string& folder) {
  if (!queue_) queue_ = Descriptor(::inotify_init1(IN_CLOEXEC), "inotify");
  const int number = ::inotify_add_watch(queue_.number(), folder.c_str(), IN_CREATE | IN_MOVED_TO);
  return number < 0 ? std::nullopt : std::optional(number);
}

std::optional<std::vector<Arrivals::Arrival>> Arrivals::collect() {
  std::vector<Arrival> arrivals;
  alignas(inotify_event) char buffer[16 << 10];
  while (queue_ && queue_.readable()) {
    const char* const end = buffer + queue_.read_some(buffer);
    for (const char* at = buffer; at < end;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      at += sizeof *event + event->len;
      if ((event->mask & IN_Q_OVERFLOW) != 0) return std::nullopt;
      if (event->len != 0) arrivals.push_back({event->wd, event->name});
    }
  }
  return arrivals;
}

}  // namespace canon::os
