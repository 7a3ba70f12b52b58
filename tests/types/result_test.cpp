#include <gtest/gtest.h>

#include <canon/convert.hpp>
#include <memory>

#include "support/print.hpp"

namespace canon::test {
namespace {

constexpr Error kMissing{Status::not_found, 7};

static_assert(std::is_constructible_v<bool, Result<int>>);
static_assert(!std::is_constructible_v<bool, Result<bool>>);

std::string what_is_thrown_by(auto job) {
  try {
    job();
  } catch (const std::exception& thrown) {
    return thrown.what();
  }
  return "nothing";
}

TEST(Result, ThrowsAnExceptionThatExplains) {
  EXPECT_EQ(what_is_thrown_by([] { check(as_bytes("\1")).value(); }), "nothing");
  EXPECT_EQ(what_is_thrown_by([] { check(as_bytes("\1\1")).value(); }),
            "trailing-bytes at byte 1: there are bytes after the value");
  EXPECT_EQ(what_is_thrown_by([] { return *Result<int>(Error{Status::wrong_type}); }),
            "wrong-type: the value is of another type");
}

TEST(Result, CutsNoMessageShort) {
#define CANON_EXPECT_WHOLE(number, c_name, cpp_name, name, meaning) \
  EXPECT_TRUE(std::string_view(Exception({Status::cpp_name, SIZE_MAX}).what()).ends_with(meaning));
  CANON_STATUSES(CANON_EXPECT_WHOLE)
#undef CANON_EXPECT_WHOLE
}

TEST(Result, ConvertsToAndFromExpected) {
  using Expected = std::expected<bool, Error>;
  const Expected copied = Result<bool>(false);
  EXPECT_EQ(copied, false);
  EXPECT_EQ(Expected(Result<bool>(false)), false);
  EXPECT_EQ(Expected(Result<bool>(kMissing)), std::unexpected(kMissing));
  EXPECT_EQ(Result<bool>(Expected(false)).value_or(true), false);
  EXPECT_EQ(Result<bool>(std::unexpected(kMissing)).error(), kMissing);

  std::expected<std::unique_ptr<int>, Error> moved = Result(std::make_unique<int>(3));
  EXPECT_EQ(**Result<std::unique_ptr<int>>(std::move(moved)), 3);

  const std::expected<void, Error> done = Result<void>(Error());
  EXPECT_TRUE(done.has_value() && Result<void>(done));
  EXPECT_EQ(Result<void>(std::expected<void, Error>(std::unexpect, kMissing)).error(), kMissing);
}

TEST(Result, ChainsAsExpectedDoes) {
  const auto size_of = [](std::string_view text) {
    return from_text(text)
        .and_then([](const Buffer& bytes) { return to_text(bytes); })
        .transform(&std::string::size);
  };
  EXPECT_EQ(*size_of("[ 1 ]"), 3U);
  EXPECT_EQ(size_of("[ 1").error(), (Error{Status::text_unexpected_end, 3}));
  EXPECT_EQ(*size_of("").or_else([](Error) { return std::size_t{9}; }), 9U);
  EXPECT_EQ(*size_of("1").or_else([](Error) { return kMissing; }), 1U);
  EXPECT_EQ(size_of("1").error_or(kMissing), kMissing);
  EXPECT_EQ(Result<int>(kMissing).transform_error([](Error error) { return error.offset; }),
            std::unexpected(7U));
  EXPECT_EQ(*Result<void>().transform([] { return 4; }), 4);
  EXPECT_TRUE(Result<int>(1).transform([](int) {}));

  const Buffer bytes = *from_text(R"({"a":2})");
  const auto member = [](View map) { return map["a"]; };
  EXPECT_EQ(*view(bytes).and_then(member).as_int(), 2);
  EXPECT_EQ(view(bytes)["b"].and_then(member).error().status, Status::not_found);
  EXPECT_EQ(*view(bytes)["b"].or_else([&](Error) { return view(bytes)["a"]; }).as_int(), 2);
}

}  // namespace
}  // namespace canon::test
