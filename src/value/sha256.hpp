// SHA-256, from libcrypto.
#pragma once

// The functions that replace these allocate, cost more for each digest, and take milliseconds to
// start.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <canon/hash.hpp>

#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

class Sha256 {
 public:
  Sha256() { SHA256_Init(&state_); }
  Sha256& add(Bytes bytes) {
    SHA256_Update(&state_, bytes.data(), bytes.size());
    return *this;
  }
  Digest finish() {
    Digest digest;
    SHA256_Final(digest.bytes.data(), &state_);
    return digest;
  }

 private:
  SHA256_CTX state_;
};

// Of a finished document, whose pieces need not be put together for this.
inline Digest hash_pending(PendingOutput& pending) {
  Sha256 sha;
  pending.read([&sha](Bytes piece) { sha.add(piece); });
  return sha.finish();
}

}  // namespace canon::inline CANON_ABI::detail
