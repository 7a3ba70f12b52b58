// Hashing many inputs at once, and one large input in pieces.
#include <gtest/gtest.h>

#include <canon/context.hpp>
#include <numeric>

#include "support/bytes.hpp"
#include "support/print.hpp"

namespace canon::test {
namespace {

TEST(Digest, ComesFromHex) {
  const std::string digits = sha256("");
  EXPECT_EQ(Digest::from_hex(digits)->hex(), digits);
  EXPECT_EQ(Digest::from_hex(repeat("aB", 32))->hex(), repeat("ab", 32));
  EXPECT_EQ(Digest::from_hex(digits + "0").error().status, Status::out_of_range);
  EXPECT_EQ(Digest::from_hex("000g" + digits.substr(4)).error(), (Error{Status::text_hex, 3}));
}

TEST(Hasher, GoesOnAfterADigest) {
  Hasher hasher;
  EXPECT_EQ(hasher.add("ab").digest().hex(), sha256("ab"));
  EXPECT_EQ(hasher.add("c").digest().hex(), sha256("abc"));
}

TEST(Hasher, TakesMessagesOfEverySize) {
  std::string content(70'000, 0);
  std::iota(content.begin(), content.end(), 0);
  std::vector<Exact> owners;
  owners.reserve(300);
  for (std::size_t size = 0; size < 300; ++size)
    owners.emplace_back(content.substr(size, size == 99 ? 60'000 : size));
  std::vector<Bytes> messages(owners.size());
  std::ranges::transform(owners, messages.begin(), [](const Exact& one) { return one.bytes(); });
  std::vector<Digest> digests(messages.size());
  Hasher::of_each(messages, digests);
  for (std::size_t i = 0; i < messages.size(); ++i)
    EXPECT_EQ(digests[i].hex(), sha256(as_chars(messages[i]))) << i;
}

TEST(Batch, StopsAtTheFirstRefusal) {
  std::vector<std::string> texts;
  std::vector<std::string> documents;
  for (std::size_t i = 0; i < 2000; ++i) {
    const std::string content(i % 500 == 7 ? 300'000 : i % 700, 'x');
    texts.push_back(i == 1900 ? "[1,]" : '"' + content + '"');
    documents.push_back(i == 1900 ? "\1\1" : '\6' + varint(content.size()) + content);
  }
  std::vector<Bytes> bytes(documents.size());
  std::ranges::transform(documents, bytes.begin(), [](const auto& one) { return as_bytes(one); });
  Context context;
  std::vector<Digest> of_texts(texts.size());
  std::vector<Digest> of_bytes(texts.size());
  const Batch text_batch =
      context.hash_texts(std::vector<std::string_view>(texts.begin(), texts.end()), of_texts);
  const Batch bytes_batch = context.hash_each(bytes, of_bytes);
  EXPECT_EQ(text_batch.error, (Error{Status::text_syntax, 3}));
  EXPECT_EQ(bytes_batch.error, (Error{Status::trailing_bytes, 1}));
  ASSERT_TRUE(text_batch.done == 1900 && bytes_batch.done == 1900);
  for (std::size_t i = 0; i < 1900; ++i) ASSERT_EQ(of_texts[i].hex(), sha256(documents[i])) << i;
  EXPECT_TRUE(of_texts == of_bytes);
  EXPECT_EQ(context.hash_each(bytes, std::span(of_bytes).first(1)).error.status,
            Status::bad_argument);
}

// Keeps the size of the largest read.
Result<Digest> hash_by_reading(std::string_view text, std::size_t& largest) {
  largest = 0;
  return hash_text([&](std::uint64_t offset, std::span<char> buffer) {
    largest = std::max(largest, buffer.size());
    return offset < text.size() ? text.copy(buffer.data(), buffer.size(), offset) : 0;
  });
}

TEST(LargeText, IsHashedInPieces) {
  const std::string text =
      R"({"z":null,"rows":[)" + repeat(R"({"b":"],[","a":1},)", 100'000) + "null]}";
  const std::string bytes = "\10\2\4rows\7" + varint(100'001) +
                            repeat("\10\2\1a\3\2\1b\6\3],[", 100'000) + unhex("00 01 7a 00");
  std::size_t largest = 0;
  EXPECT_EQ(hash_by_reading(text, largest)->hex(), sha256(bytes));
  EXPECT_LT(largest, text.size() / 5);
  EXPECT_EQ(hash_text(text, {.threads = 3})->hex(), sha256(bytes));
}

TEST(LargeText, IsNotReadWholeForALostQuote) {
  const std::string text = R"([["a],)" + repeat(R"(["a"],)", 4'000'000) + "0]";
  std::size_t largest = 0;
  EXPECT_EQ(hash_by_reading(text, largest).error(), (Error{Status::text_syntax, 8}));
  EXPECT_LT(largest, text.size() / 4);
}

TEST(LargeText, PassesOnWhatReadingThrows) {
  const std::string text = "[" + repeat("1,", 1'000'000) + "1]";
  std::atomic<std::size_t> total = 0;
  const ReadAt read = [&](std::uint64_t offset, std::span<char> buffer) {
    total += buffer.size();
    if (total > text.size() * 3 / 2) throw std::runtime_error("the disk is gone");
    return offset < text.size() ? text.copy(buffer.data(), buffer.size(), offset) : 0;
  };
  EXPECT_THROW(static_cast<void>(hash_text(read, {.threads = 2})), std::runtime_error);
}

}  // namespace
}  // namespace canon::test
