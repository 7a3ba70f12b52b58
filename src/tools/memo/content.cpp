#include "tools/memo/content.hpp"

// The first use of the EVP interface that replaces these calls takes longer than a small hit.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "tools/common/files.hpp"

namespace canon::memo {
namespace {

class Sha256 {
 public:
  Sha256() { SHA256_Init(&state_); }
  void add(std::string_view text) { SHA256_Update(&state_, text.data(), text.size()); }
  Digest finish() {
    Digest digest;
    SHA256_Final(digest.bytes.data(), &state_);
    return digest;
  }

 private:
  SHA256_CTX state_;
};

}  // namespace

Digest sha256(std::string_view text) {
  Sha256 sum;
  sum.add(text);
  return sum.finish();
}

Digest sha256(const os::Descriptor& file, const Sink& sink, std::uint64_t offset) {
  Sha256 sum;
  char buffer[64 << 10];
  while (const std::size_t count = os::read_at(file, offset, buffer)) {
    sum.add({buffer, count});
    if (sink) sink({buffer, count});
    offset += count;
  }
  return sum.finish();
}

}  // namespace canon::memo
