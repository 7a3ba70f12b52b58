// canon-fuzz: puts many inputs through the Examiner on every core, and counts the verdicts.
#include <array>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <numeric>
#include <thread>

#include "examiner.hpp"
#include "require.hpp"
#include "tools/conform/mutator.hpp"

namespace canon::fuzz {
namespace {

constexpr const char* kUsage =
    "usage: canon-fuzz damaged COUNT [SEED]   damaged inputs, a tenth for each narrower kernel\n"
    "       canon-fuzz bytes LENGTH           every byte string of up to LENGTH bytes\n"
    "       canon-fuzz telling LENGTH         the same over twelve telling byte values\n";

// Five tags that have a payload, counts from 0 to 2, and the edges of varints, UTF-8 and floats.
constexpr std::array<std::uint8_t, 12> kTelling{0, 1, 2, 3, 4, 6, 7, 8, 0x7f, 0x80, 0xc2, 0xff};

// Indexed by status: accepted, then each refusal of the spec.
using Tally = std::array<std::uint64_t, static_cast<std::size_t>(Status::trailing_bytes) + 1>;

// The strings of one length over an alphabet, by number.
struct Strings {
  Buffer alphabet;
  Buffer string;
  std::uint64_t next = 0;  // the index that needs no division
  std::vector<std::size_t> digits{};

  Bytes operator()(std::uint64_t index) {
    if (index != next++ || digits.empty()) {
      next = index + 1;
      digits.clear();
      for (; digits.size() < string.size(); index /= alphabet.size())
        digits.push_back(index % alphabet.size());
    } else {
      for (std::size_t i = 0; ++digits[i] == alphabet.size(); ++i) digits[i] = 0;
    }
    for (std::size_t i = 0; i < string.size(); ++i) string[i] = alphabet[digits[i]];
    return string;
  }
};

bool fails(Bytes input) {
  try {
    Examiner().examine(input);
    return false;
  } catch (const Disagreement&) {
    return true;
  }
}

[[noreturn]] void report_failure(Bytes input, std::uint64_t index, const char* claim) {
  constexpr const char* kFile = "canon-fuzz-failure.bin";
  const Buffer shrunk = conform::shrink(input, fails);
  const bool saved =
      (std::ofstream(kFile, std::ios::binary) << as_chars(shrunk) << std::flush).good();
  std::fprintf(stderr, "input %" PRIu64 ", kernel %s: %s\nshrunk: %s\n%s %s\n", index,
               kernel_name(), claim, hex(shrunk).c_str(), saved ? "saved as" : "cannot write",
               kFile);
  std::_Exit(1);
}

// Examines `make(index)` for the indexes from `first` up to `last`. Each thread has its own `make`.
template <class Make>
void examine_all(std::uint64_t first, std::uint64_t last, const Make& make, Tally& total) {
  constexpr std::uint64_t kBatch = 1 << 12;
  std::atomic<std::uint64_t> next = first;
  std::mutex turn;
  const auto work = [&](Make own) {
    Examiner examiner;
    Tally tally{};
    Buffer room;
    for (std::uint64_t start = 0; (start = next.fetch_add(kBatch)) < last;) {
      for (std::uint64_t index = start; index < std::min(start + kBatch, last); ++index) {
        const Bytes made = own(index);
        // At the very end of a heap block, where AddressSanitizer sees any read past it.
        if (made.size() > room.size()) room = Buffer(made.size());
        const auto input = std::span(room).last(made.size());
        std::copy(made.begin(), made.end(), input.begin());
        try {
          ++tally.at(static_cast<std::size_t>(examiner.examine(input)));
        } catch (const Disagreement& failure) {
          const std::scoped_lock lock(turn);
          report_failure(input, index, failure.what());
        }
      }
    }
    const std::scoped_lock lock(turn);
    for (std::size_t i = 0; i < tally.size(); ++i) total[i] += tally[i];
  };
  std::vector<std::jthread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::jthread& thread : threads) thread = std::jthread(work, make);
}

Tally damaged(std::uint64_t count, std::uint64_t seed) {
  const auto make = [mutator = conform::Mutator(seed)](std::uint64_t index) mutable {
    return mutator.damaged_input(index);
  };
  const detail::Kernel widest = detail::active_kernel;
  Tally tally{};
  std::uint64_t done = 0;
  with_each_kernel([&] {
    // Most go to the kernel that this CPU's users get.
    const std::uint64_t share = detail::active_kernel == widest ? count - done : count / 10;
    std::printf("kernel %s %" PRIu64 "\n", kernel_name(), share);
    examine_all(done, done + share, make, tally);
    done += share;
  });
  return tally;
}

Tally exhaustive(const Buffer& alphabet, std::size_t longest) {
  std::printf("kernel %s\n", kernel_name());
  Tally tally{};
  std::uint64_t count = 1;
  for (std::size_t size = 0; size <= longest; ++size, count *= alphabet.size()) {
    examine_all(0, count, Strings{alphabet, Buffer(size)}, tally);
  }
  return tally;
}

// Whether the run was wide enough to mean something.
bool is_thorough(const Tally& tally, std::uint64_t count) {
  return tally[0] >= count / 10 && std::find(tally.begin(), tally.end(), 0) == tally.end();
}

int run(const std::vector<std::string>& arguments) {
  const std::string& mode = arguments.at(0);
  const std::uint64_t size = std::stoull(arguments.at(1));
  Tally tally{};
  if (mode == "damaged") {
    tally = damaged(size, arguments.size() > 2 ? std::stoull(arguments[2]) : 1);
  } else if (mode == "telling" && size <= 16) {
    tally = exhaustive({kTelling.begin(), kTelling.end()}, size);
  } else if (mode == "bytes" && size <= 7) {
    Buffer every(256);
    std::iota(every.begin(), every.end(), 0);
    tally = exhaustive(every, size);
  } else {
    throw std::invalid_argument(mode);
  }
  for (std::size_t i = 0; i < tally.size(); ++i) {
    std::printf("%s %" PRIu64 "\n", i == 0 ? "accepted" : name(static_cast<Status>(i)), tally[i]);
  }
  if (mode != "damaged" || is_thorough(tally, size)) return 0;
  std::fputs("too weak a run: under a tenth accepted, or a refusal never seen\n", stderr);
  return 1;
}

}  // namespace
}  // namespace canon::fuzz

int main(int argc, char** argv) {
  try {
    return canon::fuzz::run({argv + 1, argv + argc});
  } catch (const std::logic_error&) {
    std::fputs(canon::fuzz::kUsage, stderr);
    return 2;
  }
}
