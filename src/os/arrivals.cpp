#include "os/arrivals.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include "os/error.hpp"

namespace canon::os {

std::optional<int> Arrivals::watch(const std::string& folder) {
  if (!queue_) queue_ = Descriptor(::inotify_init1(IN_CLOEXEC), "inotify");
  const int number =
      ::inotify_add_watch(queue_.number(), folder.c_str(), IN_CREATE | IN_MOVE | IN_ONLYDIR);
  return number < 0 ? std::nullopt : std::optional(number);
}

bool Arrivals::wait(const std::stop_token& stop) const {
  const Descriptor bell(must("eventfd", [] { return ::eventfd(0, EFD_CLOEXEC); }), "eventfd");
  const std::stop_callback ring(stop, [&] { ::eventfd_write(bell.number(), 1); });
  pollfd watched[] = {{queue_.number(), POLLIN, 0}, {bell.number(), POLLIN, 0}};
  must("inotify", [&] { return ::poll(watched, std::size(watched), kForever); });
  return !stop.stop_requested();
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
      if (event->len == 0) continue;
      const Name name{event->wd, event->name};
      if ((event->mask & IN_MOVED_FROM) != 0) {
        departure_ = {event->cookie, name};
        continue;
      }
      const bool moved = departure_ && departure_->cookie == event->cookie;
      arrivals.push_back({name, (event->mask & IN_ISDIR) != 0,
                          moved ? std::optional(departure_->name) : std::nullopt});
    }
  }
  return arrivals;
}

}  // namespace canon::os
