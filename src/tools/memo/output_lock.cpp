#include "tools/memo/output_lock.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <system_error>
#include <thread>

#include "tools/common/files.hpp"
#include "tools/common/host.hpp"
#include "tools/memo/content.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {
namespace {

using namespace std::chrono_literals;
using os::Sharing;

std::uint64_t lock_number(const std::string& text) {
  std::uint64_t number = 0;
  std::memcpy(&number, sha256(text).bytes.data(), sizeof number);
  return number >> 2;
}

std::uint64_t signature(const std::string& process, const std::string& place, Sharing sharing) {
  return lock_number(process + (sharing == Sharing::shared ? " shares " : " holds ") + place);
}

os::LockTable open_table(const std::string& state) {
  try {
    os::make_folders(state, 0700);
    return os::LockTable(join(state, "locks"));
  } catch (const std::system_error& failure) {
    throw Failure(std::string(failure.what()) +
                  "; set XDG_STATE_HOME to a folder you can write to");
  }
}

}  // namespace

OutputLock::OutputLock(const std::string& state, const std::vector<std::string>& places)
    : table_(open_table(state)), places_(places) {
  std::set<std::string_view> shared;
  for (std::size_t i = 0; i < places.size(); ++i) {
    claims_.push_back({places[i], Sharing::exclusive, i});
    for (auto above = parent_of(places[i]); shared.insert(above).second; above = parent_of(above)) {
      claims_.push_back({std::string(above), Sharing::shared, i});
    }
  }
}

bool OutputLock::try_lock() {
  for (const Claim& claim : claims_) {
    if (table_.try_lock(lock_number(claim.place), claim.sharing)) continue;
    contested_ = claim.output;
    unlock();
    return false;
  }
  return true;
}

void OutputLock::lock(std::chrono::milliseconds patience, bool quiet) {
  if (try_lock()) return;
  refuse_to_wait_for_a_parent();
  const Clock::time_point start = Clock::now();
  for (auto pause = 1ms; !try_lock(); pause = std::min(2 * pause, 25ms)) {
    const auto waited = Clock::now() - start;
    const std::string other = "another run that uses " + places_[contested_];
    if (waited >= patience) {
      throw Failure("gave up waiting for " + other + " after " + show_time(patience) +
                    " (--lock-wait)");
    }
    if (waited > 1s && !std::exchange(quiet, true)) say("waiting for " + other);
    std::this_thread::sleep_for(pause);
  }
}

void OutputLock::sign() {
  for (const std::string& self : os::lineage(1)) {
    for (const Claim& claim : claims_) {
      static_cast<void>(
          table_.try_lock(signature(self, claim.place, claim.sharing), Sharing::shared));
    }
  }
}

void OutputLock::refuse_to_wait_for_a_parent() const {
  for (const std::string& process : os::lineage(1000)) {
    for (const Claim& claim : claims_) {
      const auto has = [&](Sharing sharing) {
        return table_.is_held_by_another(signature(process, claim.place, sharing));
      };
      if (has(Sharing::exclusive) ||
          (claim.sharing == Sharing::exclusive && has(Sharing::shared))) {
        throw Failure("output " + places_[claim.output] +
                      " overlaps an output of the parent run that this one is nested in");
      }
    }
  }
}

}  // namespace canon::memo
