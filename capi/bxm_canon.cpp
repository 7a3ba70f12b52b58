// The original implementation's C functions, on the C++ API.
#include <bxm_canon.h>

#include <cstdlib>

#include "bridge.hpp"

using namespace canon;
using namespace canon::capi;

namespace {

// A copy for the caller to free, with a NUL after it; null if there is no memory.
char* give(std::string_view content) {
  auto* const copy = static_cast<char*>(std::malloc(content.size() + 1));
  if (copy != nullptr) copy[content.copy(copy, content.size())] = '\0';
  return copy;
}

int refuse(Error error, Bytes input, char** err) {
  if (err != nullptr) {
    *err = nullptr;
    catching([&] {
      *err = give(explain(error, input).message());
      return CANON_OK;
    });
  }
  if (error.status == Status::bad_argument) return BXM_ERR_ARG;
  if (error.status == Status::out_of_memory) return BXM_ERR_ENCODE;
  return is_text(error.status) ? BXM_ERR_TEXT : BXM_ERR_DECODE;
}

int refuse_argument(char** err) { return refuse({Status::bad_argument}, {}, err); }

// `convert(input)` gives a Result of bytes or of text.
template <class Convert>
int convert_to_copy(const uint8_t* data, size_t size, uint8_t** out, size_t* out_size, char** err,
                    Convert convert) {
  if (any_null(out, out_size) || is_missing(data, size)) return refuse_argument(err);
  const auto result = convert(Bytes(data, size));
  if (!result) return refuse(result.error(), {data, size}, err);
  char* const copy = give(as_chars(bytes_of(result->data(), result->size())));
  if (copy == nullptr) return refuse({Status::out_of_memory}, {}, err);
  *out = reinterpret_cast<uint8_t*>(copy);
  *out_size = result->size();
  return BXM_OK;
}

}  // namespace

int bxm_canon_from_text(const uint8_t* text, size_t size, uint8_t** out, size_t* out_size,
                        char** err) {
  return convert_to_copy(text, size, out, out_size, err,
                         [](Bytes input) { return from_text(as_chars(input)); });
}

int bxm_canon_to_text(const uint8_t* data, size_t size, uint8_t** out, size_t* out_size,
                      char** err) {
  return convert_to_copy(data, size, out, out_size, err,
                         [](Bytes input) { return to_text(input); });
}

int bxm_canon_check(const uint8_t* data, size_t size, char** err) {
  if (is_missing(data, size)) return refuse_argument(err);
  const Result<void> checked = check({data, size});
  return checked ? BXM_OK : refuse(checked.error(), {data, size}, err);
}

int bxm_canon_hash(const uint8_t* data, size_t size, char* hex, char** err) {
  if (any_null(hex) || is_missing(data, size)) return refuse_argument(err);
  const Result<Digest> digest = hash(Bytes(data, size));
  if (!digest) return refuse(digest.error(), {data, size}, err);
  *write_hex(digest->bytes, hex) = '\0';
  return BXM_OK;
}

void bxm_canon_free(uint8_t* data, size_t /*size*/) { std::free(data); }

void bxm_canon_free_str(char* message) { std::free(message); }

const char* bxm_canon_version(void) { return version(); }
