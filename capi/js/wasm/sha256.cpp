// libcrypto's SHA-256 on top of the host's, which takes a whole message at once.
#include <openssl/sha.h>

#include <cstdlib>
#include <string>

extern "C" [[clang::import_module("host"), clang::import_name("sha256")]] void host_sha256(
    const void* data, std::size_t size, unsigned char* digest);

namespace {

// The library finishes each hash before it starts the next, so one buffer serves them all.
std::string message;
unsigned message_number = 0;

std::string& message_of(const SHA256_CTX* state) {
  if (state->message_number != message_number) std::abort();
  return message;
}

}  // namespace

int SHA256_Init(SHA256_CTX* state) {
  message.clear();
  state->message_number = ++message_number;
  return 1;
}

int SHA256_Update(SHA256_CTX* state, const void* data, std::size_t size) {
  message_of(state).append(static_cast<const char*>(data), size);
  return 1;
}

int SHA256_Final(unsigned char* digest, SHA256_CTX* state) {
  const std::string& whole = message_of(state);
  host_sha256(whole.data(), whole.size(), digest);
  return 1;
}
