// What a Context promises about memory.
#include <gtest/gtest.h>

#include <canon/context.hpp>
#include <canon/explain.hpp>

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "support/c_calls.h"
#include "support/print.hpp"

namespace canon::test {
namespace {

// In normal form. The large one is put together from pieces once its keys are out of order.
std::string document(std::size_t items) {
  return R"({"a":[)" + repeat(R"({"x":"é\n","y":1.5},)", items) + R"(0],"～":1,"🐍":2})";
}
std::string unsorted_document(std::size_t items) {
  return R"({"🐍":2,"a":[)" + repeat(R"({"y":1.5,"x":"é\n"},)", items) + R"(0],"～":1})";
}

TEST(Context, AllocatesNothingOnceWarm) {
  for (const std::size_t items : {1, 3000}) {
    const std::string text = unsorted_document(items);
    const Buffer bytes = *from_text(text);
    const Paths paths{"$.a[0].x", "$.none"};
    const std::array<std::string_view, 2> texts{text, "1"};
    std::array<Digest, 2> digests;
    Context context;
    int successes = 0;
    const auto every_job = [&] {
      const auto count = [&](Error error) { successes += error.status == Status::ok; };
      count(context.from_text(text).error());
      count(context.hash_text(text).error());
      count(context.hash_text(text, {.without = paths}).error());
      count(context.hash_texts(texts, digests).error);
      count(context.to_text(bytes).error());
      count(context.to_text(bytes, Layout::pretty).error());
      count(context.format_text(text).error());
      count(context.jcs(bytes).error());
      count(context.jcs_text(text).error());
      count(context.hash_jcs(bytes).error());
      count(context.hash_jcs_text(text).error());
      count(context.without(bytes, paths).error());
      count(context.select(bytes, paths).error());
      const std::string_view once = *context.format_text(text);
      const std::string_view twice = *context.format_text(once);
      count(context.from_text(twice).error());
      count(context.from_text(std::string_view(text).substr(0, text.size() - 1)).error());
      count(context.from_text(R"({"b":1,"a":2,"b":3})").error());
      count(context.to_text(Bytes(bytes).first(bytes.size() - 1)).error());
    };
    EXPECT_GT(allocations_of(every_job), 0U);
    every_job();  // buffers change roles when one holds the input
    EXPECT_EQ(allocations_of(every_job), 0U);
    context.trim();
    EXPECT_GT(allocations_of(every_job), 0U);
    EXPECT_EQ(successes, 4 * 14);
  }
}

TEST(Context, AllocatesNothingOnceWarmInC) {
  const std::string text = unsorted_document(3000);
  const Buffer bytes = *from_text(text);
  const char* const paths[] = {"$.a[0].x"};
  canon_context* const context = canon_context_new();
  canon_writer* const writer = canon_writer_new();
  int failures = 0;
  const auto every_job = [&] {
    for (const c_job job : {C_FROM_TEXT, C_FORMAT, C_HASH_TEXT}) {
      failures += c_call(context, job, 0, text.data(), text.size()).error.status;
    }
    for (const c_job job : {C_CHECK, C_TO_TEXT, C_HASH, C_HASH_JCS, C_FINGERPRINT}) {
      failures += c_call(context, job, 0, bytes.data(), bytes.size()).error.status;
    }
    canon_bytes out;
    failures += canon_without(context, bytes.data(), bytes.size(), paths, 1, &out, nullptr);
    for (const auto copy : {c_copy_by_views, c_copy_by_tokens}) {
      canon_writer_reset(writer);
      copy(bytes.data(), bytes.size(), writer);
      failures += canon_writer_finish(writer, &out);
    }
  };
  EXPECT_GT(allocations_of(every_job), 0U);
  EXPECT_EQ(allocations_of(every_job), 0U);
  canon_context_trim(context);
  EXPECT_GT(allocations_of(every_job), 0U);
  EXPECT_EQ(failures, 0);
  canon_writer_free(writer);
  canon_context_free(context);
}

// Every chain of four jobs, each taking the output of the one before as it lies.
TEST(Context, TakesItsOwnOutputAsInput) {
  for (const std::size_t items : {1, 1000}) {
    const std::string start = unsorted_document(items);
    for (int chain = 0; chain < 4 * 4 * 4 * 4; ++chain) {
      Context context;
      std::string_view data = start;
      bool is_text = true;
      for (int step = 0; step < 4; ++step) {
        const int job = chain >> 2 * step & 3;
        const Bytes bytes = as_bytes(data);
        const auto layout = job == 1 ? Layout::pretty : Layout::normal;
        if (job < 2) {
          data = *(is_text ? context.format_text(data, layout) : context.to_text(bytes, layout));
        } else if (job == 2) {
          data = *(is_text ? context.jcs_text(data) : context.jcs(bytes));
        } else {
          const Lookup value =
              is_text ? context.from_text(data) : context.without(*view(bytes), {"$.b"});
          data = as_chars(value->bytes());
        }
        is_text = job < 3;
      }
      ASSERT_TRUE(*(is_text ? format_text(data) : to_text(as_bytes(data))) == document(items))
          << chain;
    }
  }
}

TEST(Context, NeverWritesOverAResultThatIsStillHeld) {
  std::optional<Context> context(std::in_place);
  std::vector<Lookup> values;
  std::vector<Context::Text> texts;
  std::vector<Borrowed<std::span<const View>>> matches;
  for (int i = 0; i < 5; ++i) {
    const std::string text = R"({"n":)" + std::to_string(i) + "}";
    values.push_back(context->from_text(text)["n"]);
    texts.push_back(context->format_text(text));
    const View unheld = *context->from_text(text);
    matches.push_back(context->select(unheld, "$.*"));
  }
  context.reset();
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(*values[i].as_int(), i);
    EXPECT_EQ(*texts[i], R"({"n":)" + std::to_string(i) + "}");
    EXPECT_EQ(*matches[i]->front().as_int(), i);
  }
}

TEST(Context, TakesAPartOfItsOutputAsInput) {
  Context context;
  const std::string_view inner =
      *context.from_text(R"({"z":0,"json":"[1e1,1e1,1e1,{\"b\":1,\"a\":2}]"})")["json"].as_string();
  const View part = *context.from_text(inner)[3];
  EXPECT_EQ(*context.to_text(context.without(part, {"$.a"})->bytes()), R"({"b":1})");
}

TEST(Context, LeavesARefusedOutputToBeExplained) {
  Context context;
  const std::string_view text = *context.format_text(R"({"b":h"00","a":1})");
  EXPECT_EQ(explain(context.jcs_text(text).error(), text).path, "$.b");
}

TEST(Context, KeepsItsOutputWhenMovedAndWorksAfterwards) {
  Context first;
  const std::string_view text = *first.format_text("[ 1 ]");
  const Context second = std::move(first);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_EQ(*first.format_text("[ 2 ]"), "[2]");
  EXPECT_EQ(text, "[1]");
}

}  // namespace
}  // namespace canon::test
