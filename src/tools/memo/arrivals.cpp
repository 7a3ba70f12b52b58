#include "tools/memo/arrivals.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <algorithm>

#include "tools/common/error.hpp"

namespace canon::os {

std::optional<int> Arrivals::watch(const std::string& folder) {
  if (!queue_) queue_ = Descriptor(::inotify_init1(IN_CLOEXEC), "inotify");
  const int number =
      ::inotify_add_watch(queue_.number(), folder.c_str(), IN_CREATE | IN_MOVE | IN_ONLYDIR);
  return number < 0 ? std::nullopt : std::optional(number);
}

void Arrivals::listen(const std::stop_token& stop, const std::function<void()>& wake) const {
  const Descriptor bell(must("eventfd", [] { return ::eventfd(0, EFD_CLOEXEC); }), "eventfd");
  const std::stop_callback ring(stop, [&] { ::eventfd_write(bell.number(), 1); });
  pollfd watched[] = {{queue_.number(), POLLIN, 0}, {bell.number(), POLLIN, 0}};
  for (;;) {
    must("inotify", [&] { return ::poll(watched, std::size(watched), kForever); });
    if (stop.stop_requested()) return;
    wake();
  }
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
        // The two halves of a move come close together, but other events may lie between.
        constexpr std::size_t kMostDepartures = 64;
        departures_.push_front({event->cookie, name});
        if (departures_.size() > kMostDepartures) departures_.pop_back();
        continue;
      }
      Arrival& arrival = arrivals.emplace_back(Arrival{name, (event->mask & IN_ISDIR) != 0, {}});
      if ((event->mask & IN_MOVED_TO) == 0) continue;
      const auto departure = std::ranges::find(departures_, event->cookie, &Departure::cookie);
      if (departure != departures_.end()) arrival.former = departure->name;
    }
  }
  return arrivals;
}

}  // namespace canon::os
