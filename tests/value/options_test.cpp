// Forms, paths to leave out, strict JSON and exact floats, through C++ and C alike.
#include <canon/canon.h>
#include <gtest/gtest.h>

#include <canon/context.hpp>
#include <canon/explain.hpp>
#include <cmath>
#include <format>
#include <random>

#include "support/bytes.hpp"
#include "support/print.hpp"

namespace canon::test {
namespace {

// The output, or the status and its path. C and the hashes must agree with it.
std::string converted(std::string_view input, bool is_bytes, Form form,
                      const std::vector<const char*>& paths) {
  const Exact exact(input);
  const Options options{.form = form, .without = paths};
  const Result<std::string> text =
      is_bytes ? to_text(exact.bytes(), options) : format_text(exact.text(), options);
  const Result<Digest> digest =
      is_bytes ? hash(exact.bytes(), options) : hash_text(exact.text(), options);
  EXPECT_EQ(digest.error(), text.error());
  EXPECT_EQ(
      (is_bytes ? from_bytes(exact.bytes(), options) : from_text(exact.text(), options)).error(),
      text.error());

  const std::uint32_t flag = form == Form::jcs      ? CANON_JCS
                             : form == Form::matrix ? CANON_MATRIX
                                                    : CANON_TUF;
  canon_context* const context = canon_context_new();
  canon_paths* compiled = nullptr;
  canon_paths_compile(paths.data(), paths.size(), &compiled, nullptr);
  const canon_options in_c{flag | (is_bytes ? CANON_FROM_BYTES : 0), 0, compiled};
  const canon_bytes c_input{exact.bytes().data(), input.size()};
  canon_bytes out{};
  Digest many{};
  EXPECT_EQ(Status{canon_convert(context, c_input.data, c_input.size, &in_c, &out, nullptr)},
            text.error().status);
  EXPECT_EQ(as_chars({out.data, out.size}), text.value_or(""));
  EXPECT_EQ(
      Status{canon_digest_many(context, &c_input, 1, &in_c, many.bytes.data(), nullptr, nullptr)},
      text.error().status);
  canon_paths_free(compiled);
  canon_context_free(context);

  if (!text)
    return std::string(name(text.error().status)) + " at " + explain(text.error(), input).path;
  EXPECT_EQ(digest->hex(), sha256(*text));
  EXPECT_EQ(many.hex(), sha256(*text));
  EXPECT_TRUE(check_form(*text, {.form = form}));
  return *text;
}

std::string in_form(Form form, std::string_view text, const std::vector<const char*>& paths = {}) {
  return converted(text, false, form, paths);
}
std::string bytes_in_form(Form form, std::string_view text,
                          const std::vector<const char*>& paths = {}) {
  return converted(as_chars(*from_text(text)), true, form, paths);
}

TEST(Forms, DifferInOrderAndEscapes) {
  constexpr std::string_view kText = R"({"\uff5e":"\n\u001f\"\\\/\u007f","\ud83d\udc0d":1})";
  for (const auto convert : {in_form, bytes_in_form}) {
    EXPECT_EQ(convert(Form::jcs, kText, {}), "{\"🐍\":1,\"～\":\"\\n\\u001f\\\"\\\\/\x7f\"}");
    EXPECT_EQ(convert(Form::matrix, kText, {}), "{\"～\":\"\\n\\u001f\\\"\\\\/\x7f\",\"🐍\":1}");
    EXPECT_EQ(convert(Form::tuf, kText, {}), "{\"～\":\"\n\x1f\\\"\\\\/\x7f\",\"🐍\":1}");
  }
}

TEST(Forms, HaveTheirOwnNumbers) {
  EXPECT_EQ(in_form(Form::matrix, "[-0,-0.0,1e10,150e-1,-9007199254740991]"),
            "[0,0,10000000000,15,-9007199254740991]");
  EXPECT_EQ(bytes_in_form(Form::matrix, "[1e10]"), "[10000000000]");
  for (const std::string number :
       {"1.5", "9007199254740992", "1e16", "1.00000000000000000001", "1e-400", "1e400"}) {
    EXPECT_EQ(in_form(Form::matrix, R"({"n":[)" + number + "]}"), "text-form-number at $.n[0]")
        << number;
  }
  EXPECT_EQ(bytes_in_form(Form::matrix, "[0,9007199254740992]"), "form-number at $[1]");
  EXPECT_EQ(in_form(Form::tuf, "[-0,9223372036854775807]"), "[0,9223372036854775807]");
  EXPECT_EQ(in_form(Form::tuf, "[9223372036854775808]"), "text-int-range at $[0]");
  EXPECT_EQ(in_form(Form::tuf, "[1.0]"), "text-form-number at $[0]");
  EXPECT_EQ(bytes_in_form(Form::tuf, "[1.0]"), "form-number at $[0]");
}

TEST(Forms, ReadTextByTheirOwnRulesWhenPartsAreLeftOut) {
  // One path takes the parser's shortcut, and the other does not.
  for (const char* path : {"$.sig", "$..sig"}) {
    EXPECT_EQ(in_form(Form::jcs, R"({"wei":20000000000000000000,"sig":"x"})", {path}),
              R"({"wei":20000000000000000000})");
    EXPECT_EQ(in_form(Form::jcs, R"({"z":-0.0,"sig":"x"})", {path}), R"({"z":0})");
    EXPECT_EQ(in_form(Form::matrix, R"({"sig":{"age":1.5},"a":1})", {path}), R"({"a":1})");
    EXPECT_EQ(in_form(Form::matrix, R"({"sig":1.5,"z":2.5,"a":3.5})", {path}),
              "text-form-number at $.z");
    EXPECT_EQ(in_form(Form::jcs, R"({"sig":1,"a":0,"sig":2})", {path}),
              "text-duplicate-key at $.sig");
    EXPECT_EQ(in_form(Form::jcs, R"({"sig":1,"a":0,"a":2})", {path}), "text-duplicate-key at $.a");
    EXPECT_EQ(in_form(Form::jcs, R"({"sig":{"to":1,"t\u006f":2}})", {path}),
              "text-duplicate-key at $.sig.to");
    EXPECT_EQ(in_form(Form::jcs, R"({"sig":[1,]})", {path}), "text-syntax at $.sig");
    EXPECT_EQ(bytes_in_form(Form::tuf, R"({"sig":h"00","z":[1,2.5]})", {path}),
              "form-number at $.z[1]");
  }
}

TEST(Forms, LeaveASignatureOutOfALargeMapThatIsOutOfOrder) {
  const std::string items = "[" + repeat("1,", 20'000) + "1]";
  const std::string inner = R"({"y":)" + items + R"(,"x":)" + items + "}";
  const std::string sorted = R"({"x":)" + items + R"(,"y":)" + items + "}";
  EXPECT_TRUE(in_form(Form::jcs,
                      R"({"z":)" + inner + R"(,"sig":)" + inner + R"(,"a":)" + inner + "}",
                      {"$.sig"}) == R"({"a":)" + sorted + R"(,"z":)" + sorted + "}");
}

TEST(Forms, TellWhereATextFirstDiffers) {
  EXPECT_EQ(check_form(R"({"a":1, "b":2})", {.form = Form::jcs}).error(),
            (Error{Status::text_not_in_form, 7}));
  EXPECT_EQ(check_form("[1.0]", {.form = Form::jcs}).error(), (Error{Status::text_not_in_form, 2}));
  EXPECT_EQ(check_form("[1]\n").error(), (Error{Status::text_not_in_form, 3}));
  EXPECT_EQ(check_form("[1,]").error(), (Error{Status::text_syntax, 3}));
  EXPECT_TRUE(check_form("[\n  1.0\n]", {.layout = Layout::pretty}));
}

TEST(Forms, HaveNamesAndNoPrettyLayout) {
  EXPECT_EQ(form_named("matrix"), Form::matrix);
  EXPECT_EQ(form_named("Matrix"), std::nullopt);
  EXPECT_STREQ(name(Form::tuf), "tuf");
  EXPECT_EQ(format_text("1", {.form = Form::jcs, .layout = Layout::pretty}).error().status,
            Status::bad_argument);
}

TEST(StrictJson, RefusesBytesValues) {
  constexpr std::string_view kText = R"({"a":0,"b":h"00"})";
  const Buffer bytes = *from_text(kText);
  EXPECT_EQ(hash_text(kText, {.strict_json = true}).error(), (Error{Status::text_json_bytes, 11}));
  EXPECT_EQ(to_text(bytes, {.strict_json = true, .without = "$.a"}).error(),
            (Error{Status::json_bytes, 8}));
  EXPECT_EQ(*to_text(bytes, {.strict_json = true, .without = "$.b"}), R"({"a":0})");
}

bool is_exact(const std::string& number) {
  const Error error = from_text("[" + number + "]", {.floats = Floats::exact}).error();
  EXPECT_TRUE(error == Error() || error == (Error{Status::text_inexact_float, 1})) << number;
  EXPECT_EQ(inexact_floats("[\"" + number + "\"," + number + "]")->size(),
            error == Error() ? 0U : 1U)
      << number;
  return error == Error();
}

TEST(ExactFloats, AcceptOnlySpellingsOfADouble) {
  for (const char* number :
       {"0.1", "0.10", "0.10000000000000001", "1e23", "5e-324", "0.0", "1767225600.1234567"})
    EXPECT_TRUE(is_exact(number)) << number;
  for (const char* number :
       {"1767225600.123456701", "1767225600.123456789", "1e-400", "9007199254740993.0"}) {
    EXPECT_FALSE(is_exact(number)) << number;
  }
}

// By the definition: with its own number of digits, a literal is what printing its double gives.
TEST(ExactFloats, AgreeWithPrinting) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const double value =
        std::ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 140) - 120);
    const int decimals = 12 + static_cast<int>(random() % 10);
    std::string number = std::format("{:.{}e}", value, decimals);
    number[2 + decimals - 1] = static_cast<char>('1' + random() % 9);
    const double read = std::stod(number);
    // At a tie, either last digit may be the shortest spelling.
    if (std::format("{:.{}e}", read, decimals + 8).contains("50000000e")) continue;
    std::array<char, 40> shortest{};
    std::to_chars(shortest.data(), shortest.data() + shortest.size(), read,
                  std::chars_format::scientific);
    const bool expected =
        number == std::format("{:.{}e}", read, decimals) || number == shortest.data();
    ASSERT_EQ(is_exact(number), expected) << number;
    const int exponent = std::stoi(number.substr(decimals + 3));
    std::string plain = number.substr(0, 1) + number.substr(2, decimals);
    if (exponent >= decimals) continue;
    plain =
        exponent < 0 ? "0." + repeat("0", -exponent - 1) + plain : plain.insert(exponent + 1, ".");
    ASSERT_EQ(is_exact(plain), expected) << plain;
  }
}

TEST(Print, HandsOnPrettyTextInPieces) {
  const Buffer bytes = *from_text(repeat("[", 500) + repeat("1,", 3000) + "1" + repeat("]", 500));
  std::string whole;
  std::size_t longest = 0;
  EXPECT_TRUE(
      Context().print(*view(bytes), {.layout = Layout::pretty}, [&](std::string_view piece) {
        whole += piece;
        longest = std::max(longest, piece.size());
      }));
  EXPECT_TRUE(whole == *to_text(bytes, Layout::pretty));
  EXPECT_LT(longest, whole.size() / 10);
}

}  // namespace
}  // namespace canon::test
