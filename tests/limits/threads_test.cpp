// All that the headers allow threads to do at once. ThreadSanitizer looks for the races.
#include <bxm_canon.h>
#include <canon/canon.h>
#include <gtest/gtest.h>

#include <canon/canon.hpp>
#include <latch>
#include <thread>

#include "value/piece_hash.hpp"

namespace canon {
namespace {

constexpr std::string_view kText = R"({"b":1,"a":2})";
constexpr std::string_view kNormal = R"({"a":2,"b":1})";
const Buffer kBytes{8, 2, 1, 'a', 3, 4, 1, 'b', 3, 2};

constexpr int kThreads = 4;

// The threads start together, so that first uses race too.
template <class Job>
void on_each_thread(Job job) {
  std::latch ready(kThreads);
  std::vector<std::jthread> threads(kThreads);
  for (int index = 0; index < kThreads; ++index) {
    threads[index] = std::jthread([&, index] {
      ready.arrive_and_wait();
      for (int round = 0; round < 50; ++round) job(index);
    });
  }
}

TEST(Threads, CallTheOneLineFunctions) {
  on_each_thread([](int) {
    EXPECT_EQ(*from_text(kText), kBytes);
    EXPECT_EQ(*to_text(kBytes), kNormal);
    EXPECT_EQ(*jcs_text(kText), kNormal);
    EXPECT_TRUE(*hash_text(kText) == *hash(kBytes));
    EXPECT_TRUE(*fingerprint(kBytes) == fingerprint(*view(kBytes)));
    EXPECT_EQ(explain(from_text("[1,]").error(), "[1,]").line, 1);
  });
}

TEST(Threads, SharePathsAndHandResultsOn) {
  const Options options{.without = "$..b"};
  Context context;
  const Lookup held = context.from_text(kText);
  on_each_thread([&](int) {
    EXPECT_EQ(*format_text(kText, options), R"({"a":2})");
    EXPECT_EQ(*Lookup(held)["a"].as_int(), 2);
  });
}

TEST(Threads, HashOneTextInTinyPieces) {
  std::string good = R"({"z":[0)";
  for (int i = 0; i < 60; ++i) good += R"(,{"b":[1,2,3],"a":"x"})";
  good += R"(],"a":{"d":[4,5,6,7,8,9],"c":0}})";
  const std::size_t usual = detail::least_piece_size.exchange(8);
  for (std::size_t damaged = 1; damaged <= good.size(); damaged += 13) {
    const std::string text =
        good.substr(0, damaged - 1) + (damaged > 1 ? ']' : '{') + good.substr(damaged);
    const Result<Digest> alone = hash_text(text);
    const Result<Digest> together = hash_text(text, {.threads = kThreads});
    EXPECT_TRUE(together.error() == alone.error() && (!alone || *together == *alone)) << damaged;
  }
  detail::least_piece_size = usual;
}

TEST(Threads, EachUseAContextAndAWriter) {
  std::vector<Context> contexts(kThreads);
  std::vector<Writer> writers(kThreads);
  on_each_thread([&](int index) {
    EXPECT_EQ(*contexts[index].format_text(kText), kNormal);
    Writer& writer = writers[index];
    writer.reset();
    writer.begin_map().key("b").integer(1).key("a").integer(2).end_map();
    EXPECT_TRUE(*writer.finish() == *view(kBytes));
  });
}

TEST(Threads, CallTheOneLineFunctionsWhileEnding) {
  struct Late {
    ~Late() {
      EXPECT_EQ(from_text(kText).value_or({}), kBytes);
      EXPECT_EQ(encode(1).value_or({}), Buffer({3, 2}));
    }
  };
  std::jthread([] {
    // It is made before the memory that the thread keeps, and so is destroyed after it.
    thread_local const Late late;
    EXPECT_EQ(*encode(*decode(*from_text(kText))), kBytes);
  }).join();
}

TEST(Threads, ReadOneViewAndCopyOneValue) {
  const View document = *view(kBytes);
  const Value tree = *decode(kBytes);
  on_each_thread([&](int index) {
    EXPECT_EQ(*document.at_path("$.a").as_int(), 2);
    EXPECT_EQ(*encode(tree), kBytes);
    Value copy = tree;
    copy["c"] = index;
    const Buffer edited = *encode(copy);
    EXPECT_EQ(diff(document, *view(edited))->at(0).line(), "+ $.c " + std::to_string(index));
  });
}

// Copies of a decoded value share its memory, which whichever thread is last must free.
TEST(Threads, LetGoOfCopiesOfOneValue) {
  std::vector<Value> copies(kThreads, *decode(kBytes));
  on_each_thread([&](int index) {
    EXPECT_EQ(*encode(copies[index]), kBytes);
    copies[index] = *decode(kBytes);
  });
}

TEST(Threads, CallBothCInterfaces) {
  on_each_thread([](int) {
    canon_context* const context = canon_context_new();
    canon_bytes made{};
    EXPECT_EQ(canon_from_text(context, kText.data(), kText.size(), 0, &made, nullptr), CANON_OK);
    std::uint8_t* text = nullptr;
    std::size_t size = 0;
    EXPECT_EQ(bxm_canon_to_text(made.data, made.size, &text, &size, nullptr), BXM_OK);
    EXPECT_EQ(as_chars({text, size}), kNormal);
    bxm_canon_free(text, size);
    canon_context_free(context);
  });
}

}  // namespace
}  // namespace canon
