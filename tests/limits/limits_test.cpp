// Inputs that claim much, under a cap on memory, and deep ones on a small stack.
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/resource.h>

#include <canon/canon.hpp>

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "support/print.hpp"

namespace canon {
namespace {

using test::repeat;
using test::varint;

// AddressSanitizer and ThreadSanitizer reserve terabytes, so no cap can be set under them.
extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();

// Whether all that reads bytes refuses them so, having asked for at most a few times their size.
bool is_refused_cheaply(Bytes input, Error expected) {
  const test::AllocationWatch watch;
  Context context;
  const bool refused = check(input).error() == expected && decode(input).error() == expected &&
                       context.to_text(input).error() == expected &&
                       context.to_text(input, Layout::pretty).error() == expected &&
                       context.jcs(input).error() == expected && hash(input).error() == expected &&
                       decode<std::vector<Value>>(input).error() == expected &&
                       explain(expected, input).error == expected;
  return refused && watch.bytes() < (std::size_t{16} << 20) + 64 * input.size();
}

void expect_refusal_under_cap(const std::string& input, Error expected) {
  const auto attempt = [&] {
    const rlimit cap{256'000'000, 256'000'000};
    if (__sanitizer_print_stack_trace == nullptr && setrlimit(RLIMIT_AS, &cap) != 0) std::_Exit(2);
    std::_Exit(is_refused_cheaply(as_bytes(input), expected) ? 0 : 1);
  };
  EXPECT_EXIT(attempt(), testing::ExitedWithCode(0), "");
}

TEST(MemoryCapDeathTest, AClaimOfTwoToTheSixtyThreeIsRefused) {
  const std::string claim = varint(std::uint64_t{1} << 63) + "abc";
  for (const char tag : {'\5', '\6', '\7', '\10'}) {
    expect_refusal_under_cap(tag + claim, {Status::length_too_large, 1});
  }
  expect_refusal_under_cap("\10\1" + claim, {Status::length_too_large, 2});
}

// Reserving what each header claims would take 500 times the input, times the size of a node.
TEST(MemoryCapDeathTest, NestedHeadersThatEachClaimTheRestAreRefused) {
  constexpr std::size_t kSize = 200'000;
  std::string arrays(kSize, '\0');
  std::string maps = "\x09" + arrays;
  for (int level = 0; level < 500; ++level) {
    arrays = '\7' + varint(arrays.size()) + arrays;
    maps = '\10' + varint((maps.size() + 1) / 2) + '\0' + maps;
  }
  expect_refusal_under_cap(arrays, {Status::unexpected_end, arrays.size()});
  expect_refusal_under_cap(maps, {Status::unknown_tag, maps.size() - kSize - 1});
}

// The promise is of the build that users get. Sanitizers and -O0 make frames many times larger.
#ifdef NDEBUG
constexpr std::size_t kStackSize = std::size_t{256} << 10;
#else
constexpr std::size_t kStackSize = std::size_t{8} << 20;
#endif

void on_a_small_stack(void (*job)()) {
  pthread_attr_t attributes;
  pthread_t thread{};
  ASSERT_EQ(pthread_attr_init(&attributes), 0);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, kStackSize), 0);
  const auto start = [](void* target) -> void* {
    (*static_cast<void (**)()>(target))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &job), 0);
  EXPECT_EQ(pthread_join(thread, nullptr), 0);
  pthread_attr_destroy(&attributes);
}

// `open` and `close` are the normal form of one level, `header` its bytes and `step` its path.
void use_depth_512(const char* open, const char* close, const char* header, const char* step) {
  const auto text_around = [&](const char* core) {
    return repeat(open, 512) + core + repeat(close, 512);
  };
  const std::string text = text_around("true");
  const std::string path = "$" + repeat(step, 512);
  const Buffer bytes = *from_text(text);
  EXPECT_EQ(as_chars(bytes), repeat(header, 512) + "\2");
  EXPECT_EQ(*to_text(bytes), text);
  EXPECT_EQ(*format_text(*to_text(bytes, Layout::pretty)), text);
  EXPECT_EQ(*jcs(bytes), text);
  EXPECT_EQ(*jcs_text(text), text);
  EXPECT_EQ(hash_text(text)->hex(), test::sha256(as_chars(bytes)));
  EXPECT_TRUE(*view(bytes).at_path(path).as_bool());
  EXPECT_EQ(without(*view(bytes), {path})->size(), bytes.size() - std::strlen(header) + 1);

  const Buffer other = *from_text(text_around("null"));
  EXPECT_EQ(diff(*view(bytes), *view(other))->at(0).line(), "~ " + path + " true -> null");

  Value edited = *decode(bytes);
  Value* innermost = &edited;
  for (int level = 0; level < 512; ++level) {
    innermost = innermost->kind() == Kind::map ? &(*innermost)["a"] : &(*innermost)[std::size_t{0}];
  }
  *innermost = nullptr;
  EXPECT_EQ(*encode(Value(edited)), other);
  EXPECT_TRUE(edited == *decode(other));
  EXPECT_EQ(std::hash<Value>()(edited), std::hash<Value>()(*decode(other)));

  for (const std::string& refused : {text_around("tru"), text_around("[]")}) {
    EXPECT_TRUE(explain(from_text(refused).error(), refused).path.ends_with(step));
  }
}

TEST(SmallStack, HoldsTheDeepestArrays) {
  on_a_small_stack([] { use_depth_512("[", "]", "\7\1", "[0]"); });
}

TEST(SmallStack, HoldsTheDeepestMaps) {
  on_a_small_stack([] { use_depth_512("{\"a\":", "}", "\10\1\1a", ".a"); });
}

}  // namespace
}  // namespace canon
