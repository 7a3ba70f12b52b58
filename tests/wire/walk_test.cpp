// Which bytes are documents (spec/bytes.md).
#include <gtest/gtest.h>

#include <canon/value.hpp>

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

using namespace std::string_literals;

std::string verdict(const std::string& bytes) {
  const Outcome outcome = decoded(bytes);
  return outcome ? "ok" : outcome.shown();
}

std::string at(const char* code, std::size_t offset) {
  return code + (" at " + std::to_string(offset));
}

std::string sized(const std::string& content) { return varint(content.size()) + content; }

constexpr std::pair<const char*, const char*> kRefusals[] = {
    {"", "unexpected-end at 0"},
    {"03 80", "unexpected-end at 2"},
    {"04 3f f0 00 00 00 00 00", "unexpected-end at 8"},
    {"08 01 01 61", "unexpected-end at 4"},
    {"07 02 03 00", "unexpected-end at 4"},
    {"07 01 09", "unknown-tag at 2"},
    {"03 ff ff ff ff ff ff ff ff ff 02", "varint-too-large at 1"},
    {"03 80 80 80 80 80 80 80 80 80 80 00", "varint-too-large at 1"},
    {"03 80 00", "overlong-varint at 1"},
    {"03 ff ff ff ff ff ff ff ff ff 00", "overlong-varint at 1"},
    {"08 01 81 00 61 00", "overlong-varint at 2"},
    {"07 01 04 ff f0 00 00 00 00 00 01", "nan at 2"},
    {"04 ff f0 00 00 00 00 00 00", "infinity at 0"},
    {"04 80 00 00 00 00 00 00 00", "negative-zero at 0"},
    {"07 02 09", "length-too-large at 1"},
    {"08 02 00 00 00", "length-too-large at 1"},
    {"08 01 02 61", "length-too-large at 2"},
    {"05 ff ff ff ff ff ff ff ff ff 01", "length-too-large at 1"},
    {"08 80 80 80 80 80 80 80 80 80 01 00 00", "length-too-large at 1"},
    {"06 03 61 e2 82", "invalid-utf8 at 3"},
    {"06 05 78 ed a6 ab 7a", "invalid-utf8 at 3"},
    {"07 02 06 01 c3 a9", "invalid-utf8 at 4"},
    {"08 02 02 c3 a9 00 01 80 00", "invalid-utf8 at 7"},
    {"08 02 00 00 00 09", "duplicate-key at 4"},
    {"08 02 01 62 00 01 61 09", "keys-out-of-order at 5"},
    {"08 02 01 62 08 01 01 61 00 01 62 00", "duplicate-key at 9"},
    {"00 00", "trailing-bytes at 1"},
};

TEST(Walk, RefusesWithCodeAndOffset) {
  for (const auto& [digits, refusal] : kRefusals) EXPECT_EQ(verdict(unhex(digits)), refusal);
}

TEST(Walk, AllocatesNothing) {
  const auto allocations = [](const std::string& bytes) {
    return allocations_of([&] {
      static_cast<void>(check(as_bytes(bytes)));
      static_cast<void>(view_front(as_bytes(bytes)));
      static_cast<void>(hash(as_bytes(bytes)));
      return fingerprint(as_bytes(bytes));
    });
  };
  for (const auto& [digits, refusal] : kRefusals) EXPECT_EQ(allocations(unhex(digits)), 0U);
  EXPECT_EQ(allocations(encoded(R"({"a":[1,2.5,"é",h"00",null,true],"b":{}})").output), 0U);
  EXPECT_EQ(allocations(repeat("\7\1", 512) + '\0'), 0U);
  EXPECT_EQ(allocations(repeat("\7\1", 513) + '\0'), 0U);
}

// Room after a varint lets the library read it by the word.
TEST(Walk, ReadsVarintsOfEverySizeWithAndWithoutRoomAfterThem) {
  for (const std::size_t nulls : {0, 16}) {
    const std::string head = "\7" + varint(1 + nulls) + "\3";
    const std::string tail(nulls, '\0');
    for (int bits = 0; bits < 63; ++bits) {
      const std::int64_t power = std::int64_t{1} << bits;
      const std::string text = "[" + std::to_string(-power) + repeat(",null", nulls) + "]";
      EXPECT_EQ(decoded(head + varint(2 * std::uint64_t(power) - 1) + tail).shown(), text);
    }
    for (std::size_t size = 2; size <= 10; ++size) {
      EXPECT_EQ(verdict(head + repeat("\x81", size - 1) + '\0' + tail), "overlong-varint at 3");
    }
    EXPECT_EQ(verdict(head + repeat("\x81", 9) + '\2' + tail), "varint-too-large at 3");
  }
}

TEST(Walk, JudgesUtf8AtEveryPlaceInAVector) {
  const char* const good[] = {"c280",   "dfbf",     "e0a080",   "ed9fbf",  "ee8080",
                              "efbfbf", "f0908080", "f48fbfbf", "efbbbf00"};
  const char* const bad[] = {"80",       "c0af",   "c1bf",     "c3",     "e09fbf",
                             "eda080",   "e282",   "f08fbfbf", "f09f90", "f4908080",
                             "f5808080", "e2c3a9", "ff"};
  for (std::size_t before = 0; before <= 68; ++before) {
    for (const std::size_t after : {0, 70}) {
      const auto text = [&](const char* digits) {
        return sized(repeat("a", before) + unhex(digits) + repeat("z", after));
      };
      const auto fault = [](const std::string& bytes) {
        return check(Exact(bytes).bytes()).error();
      };
      for (const char* digits : good) {
        ASSERT_TRUE(fault("\6" + text(digits)) == Error{}) << digits << " after " << before;
        ASSERT_TRUE(fault("\10\1" + text(digits) + '\0') == Error{}) << digits;
      }
      for (const char* digits : bad) {
        const std::size_t place = before + varint(before + unhex(digits).size() + after).size();
        ASSERT_EQ(verdict("\6" + text(digits)), at("invalid-utf8", 1 + place)) << digits;
        ASSERT_TRUE(fault("\10\1" + text(digits) + '\0') ==
                    (Error{Status::invalid_utf8, 2 + place}));
      }
    }
  }
}

TEST(Walk, FindsOneBadByteAnywhereInALongString) {
  for (const std::size_t size : {128, 129, 191, 192, 193, 256, 257, 330}) {
    for (std::size_t place = 0; place < size; ++place) {
      std::string bytes = "\6" + sized(repeat("a", size));
      bytes[3 + place] = '\x80';
      ASSERT_EQ(verdict(bytes), at("invalid-utf8", 3 + place));
    }
  }
}

TEST(Walk, ChecksEveryNumberOfARunAndEndsItWithItsArray) {
  const std::string one = unhex("04 3f f0 00 00 00 00 00 00");
  for (std::size_t place = 0; place < 20; ++place) {
    const auto run = [place](const std::string& usual, const char* odd) {
      return verdict("\7\24" + repeat(usual, place) + unhex(odd) + repeat(usual, 19 - place));
    };
    EXPECT_EQ(run(one, "04 7f f8 00 00 00 00 00 00"), at("nan", 2 + 9 * place));
    EXPECT_EQ(run(one, "04 80 00 00 00 00 00 00 00"), at("negative-zero", 2 + 9 * place));
    EXPECT_EQ(run("\3\2", "03 81 00"), at("overlong-varint", 3 + 2 * place));
  }
  EXPECT_EQ(decoded("\7\12\7\2" + repeat("\3\2", 11)).shown(), "[[1,1]" + repeat(",1", 9) + "]");
  EXPECT_EQ(verdict("\7\2" + repeat(one, 5)), "trailing-bytes at 20");
}

TEST(Walk, OrdersKeysAsUnsignedBytesWhateverTheyShare) {
  const std::string endings[] = {"", "\0"s, "\0\0"s, "\0a"s, "a", "aa", "b", "\x7f", "é"};
  for (const std::size_t shared : {0, 6, 7, 8, 14, 15, 16, 30, 31, 32, 63, 64, 127, 128}) {
    for (std::size_t i = 0; i < std::size(endings); ++i) {
      for (std::size_t j = 0; j < std::size(endings); ++j) {
        // Neither a value's bytes nor an inner map's key may be taken for part of the first key.
        for (const std::string& value : {"\0"s, "\10\1\1z\1"s, "\6" + sized(repeat("z", 70))}) {
          const std::string first = "\10\2" + sized(repeat("k", shared) + endings[i]) + value;
          const char* const code = i == j ? "duplicate-key" : "keys-out-of-order";
          ASSERT_EQ(verdict(first + sized(repeat("k", shared) + endings[j]) + value),
                    i < j ? "ok" : at(code, first.size()));
        }
      }
    }
  }
}

TEST(Walk, Opens512ContainersAndNoMore) {
  EXPECT_EQ(verdict(repeat("\7\1", 511) + "\10\0"s), "ok");
  EXPECT_EQ(verdict(repeat("\10\1\0"s, 512) + '\0'), "ok");
  EXPECT_EQ(verdict(repeat("\7\1", 512) + "\10\0"s), "too-deep at 1024");
  EXPECT_EQ(verdict(repeat("\7\1", 512) + "\7"), "too-deep at 1024");
  EXPECT_EQ(verdict(repeat("\7\1", 250'000) + '\0'), "too-deep at 1024");
}

TEST(Walk, GivesNoMemoryToCountsThatCannotAllBeTrue) {
  constexpr std::size_t kSize = 64 << 10;
  std::string bytes;
  for (int i = 0; i < 100; ++i) bytes += "\7" + varint(kSize - bytes.size() - 4);
  bytes.resize(kSize);
  EXPECT_EQ(verdict(bytes), at("unexpected-end", kSize));
  // One of the counts could be true, and then each byte would be a Value.
  EXPECT_LT(bytes_allocated_by([&] { return decode(as_bytes(bytes)); }),
            (sizeof(Value) + 8) * kSize);
  EXPECT_LT(bytes_allocated_by([&] { return to_text(as_bytes(bytes)); }), 16 * kSize);
}

}  // namespace
}  // namespace canon::test
