// One document of more than 4 GiB, in which a length and the offsets after it need over 32 bits.
// It takes about 13 GB of memory.
#include <openssl/sha.h>

#include <canon/canon.hpp>
#include <cstdio>

namespace {

using namespace canon;
using namespace std::string_view_literals;

constexpr std::size_t kLength = (std::size_t{1} << 32) + 5;

// Each form of the document is a head and a tail around the same letters.
constexpr auto kTextHead = R"({"b":")"sv;
constexpr auto kTextTail = R"(é","c":[1.5],"a":7})"sv;
constexpr auto kNormalHead = R"({"a":7,"b":")"sv;
constexpr auto kNormalTail = R"(é","c":[1.5]})"sv;
constexpr auto kBytesHead = "\x08\x03\1a\x03\x0e\1b\x06\x85\x80\x80\x80\x10"sv;
constexpr auto kBytesTail = "é\1c\x07\x01\x04\x3f\xf8\0\0\0\0\0\0"sv;

void expect(bool holds, const char* claim) {
  std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
  if (!holds) std::exit(1);
}

// One block of memory holds the letters, and serves as each form of the document in turn.
class Forms {
 public:
  Forms() : memory_(kMargin + kLetters + kMargin, 'a') {
    for (std::size_t i = 0; i < kLetters; ++i)
      memory_[kMargin + i] = static_cast<char>('a' + i % 23);
  }

  std::string_view text(std::string_view head, std::string_view tail) {
    char* const letters = memory_.data() + kMargin;
    head.copy(letters - head.size(), head.size());
    tail.copy(letters + kLetters, tail.size());
    return {letters - head.size(), head.size() + kLetters + tail.size()};
  }
  std::string_view bytes() { return text(kBytesHead, kBytesTail); }

 private:
  static constexpr std::size_t kMargin = 32;
  static constexpr std::size_t kLetters = kLength - "é"sv.size();
  std::string memory_;
};

}  // namespace

int main() {
  Forms forms;
  const Bytes bytes = as_bytes(forms.bytes());
  std::printf("a document of %zu bytes\n", bytes.size());
  Digest digest{};
  SHA256(bytes.data(), bytes.size(), digest.bytes.data());

  const Lookup last = view(bytes).at_path("$.c[0]");
  expect(*last.as_float() == 1.5 && last->offset() == bytes.size() - 9,
         "check, and a lookup past 4 GiB");
  expect(*hash(bytes) == digest, "hash of bytes");
  expect(*to_text(*without(*view(bytes), {"$.b"})) == R"({"a":7,"c":[1.5]})",
         "leaving the string out");
  expect(check(bytes.first(bytes.size() - 1)).error() ==
             Error{Status::unexpected_end, bytes.size() - 1},
         "the offset of a refusal of bytes");
  expect(*hash_value(*decode(bytes)) == digest, "decode and encode");

  Context context;
  const std::string_view printed = *context.to_text(bytes);
  expect(printed == forms.text(kNormalHead, kNormalTail), "bytes to text");
  context.trim();
  expect(*context.hash_text(forms.text(kTextHead, kTextTail)) == digest,
         "hash of text with unsorted keys");
  const View encoded = *context.from_text(forms.text(kTextHead, kTextTail));
  expect(as_chars(encoded.bytes()) == forms.bytes(), "text to bytes");
  context.trim();
  const std::string_view repeat = forms.text(kTextHead, R"(é","b":0})");
  expect(context.from_text(repeat).error() == Error{Status::text_duplicate_key, repeat.size() - 6},
         "the offset of a refusal of text");
}
