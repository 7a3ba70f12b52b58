// Each allocation of each job fails in turn, alone and with all after it. The job must report that
// or give its usual result, and work again afterwards. LeakSanitizer looks for what is left behind.
#include <bxm_canon.h>
#include <canon/canon.h>
#include <gtest/gtest.h>

#include <canon/canon.hpp>
#include <thread>

#include "support/allocations.hpp"
#include "support/bytes.hpp"

namespace canon {
namespace {

using test::AllocationWatch;

// A job's result, in a form that takes no allocation to make.
struct Outcome {
  Status status = Status::ok;
  std::size_t summary = 0;

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

Outcome outcome(std::string_view text) { return {Status::ok, std::hash<std::string_view>()(text)}; }
Outcome outcome(Bytes bytes) { return outcome(as_chars(bytes)); }
Outcome outcome(View value) { return outcome(value.bytes()); }
Outcome outcome(const Digest& digest) { return outcome(digest.bytes); }
template <class T>
Outcome outcome(const Result<T>& result) {
  return result ? outcome(*result) : Outcome{result.error().status};
}
Outcome outcome(canon_status status, const canon_bytes& out) {
  return status == CANON_OK ? outcome(Bytes(out.data, out.size)) : Outcome{Status{status}};
}

constexpr Outcome kNoMemory{Status::out_of_memory};

// What jobs keep from one call to the next. Each part is made by the first job that needs it.
struct Tools {
  Context context;
  std::optional<Writer> writer;
  std::unique_ptr<canon_context, void (*)(canon_context*)> c_context{nullptr, canon_context_free};
  std::unique_ptr<canon_writer, void (*)(canon_writer*)> c_writer{nullptr, canon_writer_free};

  Writer& new_writer() {
    writer ? writer->reset() : void(writer.emplace());
    return *writer;
  }
  bool has_c_tools() {
    if (!c_context) c_context.reset(canon_context_new());
    c_writer ? canon_writer_reset(c_writer.get()) : c_writer.reset(canon_writer_new());
    return c_context && c_writer;
  }
};

// Every try has a new thread, since the one-line functions keep a context in each.
void fail_each_allocation(Outcome (*job)(Tools&), Status usual_status = Status::ok) {
  Tools untroubled;
  const Outcome usual = job(untroubled);
  ASSERT_STREQ(name(usual.status), name(usual_status));
  std::size_t reported = 0;
  for (const std::size_t failures : {std::size_t{1}, AllocationWatch::kNever}) {
    bool failed = true;
    for (std::size_t first = 0; failed; ++first) {
      std::thread([&] {
        Tools tools;
        Outcome troubled;
        {
          const AllocationWatch watch(first, failures);
          troubled = job(tools);
          failed = watch.failed();
        }
        reported += troubled == kNoMemory ? 1 : 0;
        EXPECT_TRUE(troubled == usual || (failed && troubled == kNoMemory))
            << name(troubled.status) << " when allocation " << first << " fails";
        EXPECT_TRUE(job(tools) == usual) << "after allocation " << first << " failed";
      }).join();
    }
  }
  EXPECT_GT(reported, 0);
}

// For jobs that may throw, as the standard containers do.
template <class Job>
Outcome throwing(Job job) {
  try {
    return outcome(job());
  } catch (const std::bad_alloc&) {
    return kNoMemory;
  }
}

// Unsorted maps, small and large; a long array; many keys; and keys that RFC 8785 puts otherwise.
const std::string kText = [] {
  std::string text =
      R"({"z":[)" + test::repeat("null,[],", 9000) + R"(0.5],"\uff5e":"\n","\ud83d\udc0d":{)";
  for (int key = 200; key > 0; --key)
    text += "\"common prefix of keys " + std::to_string(key) + "\":1,";
  return text + R"("a":{"y":"a string too long to lie inside a std::string","x":[1]}}})";
}();
const std::string kRepeat = kText.substr(0, kText.size() - 1) + R"(,"z":0})";
constexpr std::string_view kSmallText =
    R"({"b":[1,{"d":"text","c":h"00"}],"a key of some length":2.5})";
const Buffer kBytes = *from_text(kText);
const Buffer kSmallBytes = *from_text(kSmallText);
const Buffer kOtherBytes = *from_text(R"({"b":[2,{"d":"a longer text than before"},3],"c":null})");

TEST(Allocation, InAContext) {
  fail_each_allocation([](Tools& t) { return outcome(t.context.from_text(kText)); });
  fail_each_allocation([](Tools& t) { return outcome(t.context.from_text(kRepeat)); },
                       Status::text_duplicate_key);
  fail_each_allocation([](Tools& t) { return outcome(t.context.hash_text(kText)); });
  fail_each_allocation([](Tools& t) { return outcome(t.context.to_text(kBytes, Layout::pretty)); });
  fail_each_allocation([](Tools& t) { return outcome(t.context.format_text(kText)); });
  fail_each_allocation([](Tools& t) { return outcome(t.context.jcs(kBytes)); });
  fail_each_allocation([](Tools& t) { return outcome(t.context.jcs_text(kText)); });
  fail_each_allocation([](Tools& t) { return outcome(t.context.hash_jcs(kBytes)); });
  fail_each_allocation([](Tools& t) { return outcome(t.context.hash_jcs_text(kText)); });
  fail_each_allocation(
      [](Tools& t) { return outcome(t.context.without(*view(kBytes), {"$.z[1]", "$.z[5]"})); });
}

TEST(Allocation, WithOptions) {
  fail_each_allocation([](Tools& t) {
    return outcome(t.context.format_text(kText, {.form = Form::matrix, .without = "$.z[-1]"}));
  });
  fail_each_allocation(
      [](Tools& t) { return outcome(t.context.hash(kBytes, {.without = "$..x"})); });
  fail_each_allocation([](Tools& t) {
    return outcome(
        t.context.select(kSmallBytes, "$..*").transform([](auto all) { return all.back(); }));
  });
  fail_each_allocation([](Tools& t) {
    const std::array<std::string_view, 3> texts{kSmallText, kText, "1"};
    std::array<Digest, 3> digests{};
    const Batch batch = t.context.hash_texts(texts, digests);
    return batch.done == texts.size() ? outcome(digests[1]) : Outcome{batch.error.status};
  });
  static const std::string kLarge =
      R"({"a":[)" + test::repeat('"' + std::string(1000, 'x') + "\",", 1100) + "0]}";
  fail_each_allocation(
      [](Tools& t) { return outcome(t.context.hash_text(kLarge, {.threads = 2})); });
}

TEST(Allocation, InOneLineFunctions) {
  fail_each_allocation([](Tools&) { return outcome(from_text(kText)); });
  fail_each_allocation([](Tools&) { return outcome(from_text(kSmallText)); });
  fail_each_allocation([](Tools&) { return outcome(hash_text(kSmallText)); });
  fail_each_allocation([](Tools&) { return outcome(to_text(kSmallBytes)); });
  fail_each_allocation([](Tools&) { return outcome(jcs_text(kText)); });
  fail_each_allocation([](Tools&) { return outcome(without(*view(kSmallBytes), {"$.b"})); });
}

TEST(Allocation, InAWriter) {
  static const auto write = [](Writer& writer) -> Writer& {
    writer.begin_map().key("z").begin_array();
    for (int item = 0; item < 9000; ++item) writer.integer(item);
    writer.end_array().key("y").string(kText).key("x").bytes(kBytes).key("w").value(*view(kBytes));
    for (char key = 'v'; key > 0; --key) writer.key({&key, 1}).floating(key);
    return writer.key(kText).null().end_map();
  };
  fail_each_allocation([](Tools& t) { return outcome(write(t.new_writer()).finish()); });
  fail_each_allocation([](Tools& t) { return outcome(write(t.new_writer()).hash()); });
  fail_each_allocation(
      [](Tools& t) {
        return outcome(
            t.new_writer().begin_map().key("a").null().key("a").null().end_map().finish());
      },
      Status::duplicate_key);
}

TEST(Allocation, InContainers) {
  using Table = std::map<std::string, std::vector<int>, std::greater<>>;
  Table table{{kText, std::vector<int>(9000)}};
  for (char key = 'a'; key <= 'z'; ++key) {
    for (std::size_t size = 1; size < 5; ++size) table[std::string(size, key)] = {key};
  }
  static const std::tuple all{table, kText, kBytes};
  fail_each_allocation([](Tools& t) { return outcome(t.new_writer().value(all).finish()); });
}

TEST(Allocation, InValues) {
  fail_each_allocation([](Tools& t) {
    const Result<Value> tree = decode(kBytes);
    return tree ? outcome(t.new_writer().value(*tree).finish()) : Outcome{tree.error().status};
  });
  fail_each_allocation([](Tools&) {
    return throwing([] {
      Result<Value> tree = decode(kSmallBytes);
      if (!tree) throw std::bad_alloc();
      (*tree)["b"][1]["e"] = Value::map({{"k", Value::array({"text", 1})}});
      (*tree)["b"].insert(0, Value::bytes(kSmallBytes));
      (*tree)["a new key of some length"].push_back(*tree);
      tree->erase("b");
      return encode(Value(*tree));
    });
  });
}

TEST(Allocation, InDiffsAndExplanations) {
  fail_each_allocation([](Tools&) {
    const auto changes = diff(*view(kSmallBytes), *view(kOtherBytes));
    return changes ? throwing([&] { return changes->at(2).line(); })
                   : Outcome{changes.error().status};
  });
  static const Error kError = from_text(kRepeat).error();
  fail_each_allocation(
      [](Tools&) { return throwing([] { return explain(kError, kRepeat).message(); }); });
}

TEST(Allocation, InC) {
  fail_each_allocation([](Tools& t) {
    if (!t.has_c_tools()) return kNoMemory;
    canon_context* const context = t.c_context.get();
    const char* const path = "$.z[0]";
    canon_bytes out{};
    canon_status status = canon_from_text(context, kText.data(), kText.size(), 0, &out, nullptr);
    if (status == CANON_OK)
      status = canon_without(context, out.data, out.size, &path, 1, &out, nullptr);
    if (status == CANON_OK)
      status = canon_to_text(context, out.data, out.size, CANON_JCS, &out, nullptr);
    return outcome(status, out);
  });
  fail_each_allocation([](Tools& t) {
    if (!t.has_c_tools()) return kNoMemory;
    const canon_view a{kSmallBytes.data(), kSmallBytes.size(), 0};
    const canon_view b{kOtherBytes.data(), kOtherBytes.size(), 0};
    const canon_change* changes = nullptr;
    std::size_t count = 0;
    const canon_status status = canon_diff(t.c_context.get(), &a, &b, &changes, &count);
    return status == CANON_OK ? outcome(changes[count - 1].line) : Outcome{Status{status}};
  });
  fail_each_allocation([](Tools& t) {
    if (!t.has_c_tools()) return kNoMemory;
    canon_explanation out{};
    const canon_status status =
        canon_explain(t.c_context.get(), {CANON_TEXT_SYNTAX, 8}, R"({"a":[1,]})", 10, &out);
    return status == CANON_OK ? outcome(out.message) : Outcome{Status{status}};
  });
  fail_each_allocation([](Tools& t) {
    if (!t.has_c_tools()) return kNoMemory;
    canon_write_begin_map(t.c_writer.get());
    canon_write_key(t.c_writer.get(), kText.data(), kText.size());
    canon_status status = canon_write_uint(t.c_writer.get(), UINT64_MAX);
    canon_explanation out{};
    if (status == CANON_OUT_OF_RANGE) status = canon_writer_explain(t.c_writer.get(), &out);
    return status == CANON_OK ? outcome(out.message) : Outcome{Status{status}};
  });
}

TEST(Allocation, InTheBxmFunctions) {
  static const auto convert = [](auto function, Bytes input) {
    std::uint8_t* out = nullptr;
    std::size_t size = 0;
    char* message = nullptr;
    const bool done = function(input.data(), input.size(), &out, &size, &message) == BXM_OK;
    const bool says_so = message == nullptr || std::strstr(message, "memory") != nullptr;
    const Outcome result = done      ? outcome(Bytes(out, size))
                           : says_so ? kNoMemory
                                     : outcome(message);
    bxm_canon_free(out, size);
    bxm_canon_free_str(message);
    return result;
  };
  fail_each_allocation([](Tools&) { return convert(bxm_canon_from_text, as_bytes(kText)); });
  fail_each_allocation([](Tools&) { return convert(bxm_canon_from_text, as_bytes("[1,]")); });
  fail_each_allocation([](Tools&) { return convert(bxm_canon_to_text, kSmallBytes); });
}

}  // namespace
}  // namespace canon
