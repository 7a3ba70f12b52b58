// The targets for the ways of hashing that must equal the plain one.
#include <openssl/evp.h>

#include "checks.hpp"
#include "generate.hpp"
#include "targets.hpp"
#include "value/piece_hash.hpp"

namespace canon::fuzz {
namespace {

bool are_the_same(const Result<Digest>& a, const Result<Digest>& b) {
  return a.error() == b.error() && (!a || *a == *b);
}

Digest libcrypto_sha256(Bytes message) {
  Digest digest{};
  EVP_Digest(message.data(), message.size(), digest.bytes.data(), nullptr, EVP_sha256(), nullptr);
  return digest;
}

}  // namespace

void check_pieces(std::string_view text, std::size_t piece_size, unsigned threads) {
  struct Restorer {
    std::size_t usual = detail::least_piece_size;
    ~Restorer() { detail::least_piece_size = usual; }
  } const restorer;
  const Result<Digest> whole = hash_text(text);
  detail::least_piece_size = piece_size;
  const ReadAt read = [&](std::uint64_t offset, std::span<char> buffer) {
    return offset < text.size()
               ? text.copy(buffer.data(), std::min(buffer.size(), 2 * piece_size), offset)
               : 0;
  };
  with_each_kernel([&] {
    require(are_the_same(hash_text(read), whole),
            "a text in pieces has the hash or the error of the whole");
  });
  require(are_the_same(used_context().hash_text(text, {.threads = threads}), whole) &&
              are_the_same(hash_text(read, {.threads = threads}), whole),
          "threads change no hash and no error");
}

void pieces(Bytes input) {
  if (input.empty()) return;
  check_pieces(as_chars(input.subspan(1)), 1 + input[0] % 16, input[0] < 0xc0 ? 1 : 3);
}

void batches(Bytes input) {
  Choices choices(input);
  std::vector<Buffer> messages(choices.below(70));
  for (Buffer& message : messages) message = Buffer(choices.below(choices.one_in(16) ? 4000 : 200));
  for (Buffer& message : messages)
    std::ranges::generate(message, [&] { return static_cast<std::uint8_t>(choices.below(256)); });
  std::vector<std::string_view> lines;
  for (std::string_view rest = as_chars(input); const auto line = next_line(rest);)
    lines.push_back(*line);

  with_each_kernel([&] {
    std::vector<Digest> digests(messages.size());
    Hasher::of_each(std::vector<Bytes>(messages.begin(), messages.end()), digests);
    require(std::ranges::equal(digests, messages, {}, {}, libcrypto_sha256),
            "each lane gives libcrypto's SHA-256");

    digests.resize(lines.size());
    const Batch batch = used_context().hash_texts(lines, digests);
    for (std::size_t i = 0; i < lines.size() && i <= batch.done; ++i) {
      require(are_the_same(hash_text(lines[i]),
                           i < batch.done ? Result<Digest>(digests[i]) : batch.error),
              "many texts at once have the hashes and the error of each alone");
    }
  });
}

}  // namespace canon::fuzz
