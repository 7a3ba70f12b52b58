// The part of libcrypto that the library calls. In the module, sha256.cpp passes it to the host.
#pragma once

#include <cstddef>

extern "C" {
struct SHA256_CTX {
  unsigned message_number;
};
int SHA256_Init(SHA256_CTX* state);
int SHA256_Update(SHA256_CTX* state, const void* data, std::size_t size);
int SHA256_Final(unsigned char* digest, SHA256_CTX* state);
}
