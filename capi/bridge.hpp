// What the C functions share: their handles, and the way from C's types to C++'s and back.
#pragma once

#include <canon/canon.h>

#include <bit>
#include <canon/canon.hpp>
#include <new>

struct canon_paths {
  canon::Paths paths;
};

struct canon_context {
  canon::Context context;
  canon::Explanation explanation;
  std::string message;
  std::vector<std::string> path_texts;  // what canon_without was last given
  canon::Paths paths;                   // the same, compiled
  std::vector<std::string_view> texts;
  std::vector<canon::Bytes> documents;
  std::vector<std::string> change_texts;
  std::vector<canon_change> changes;
};

namespace canon::capi {

static_assert(CANON_MAX_DEPTH == kMaxDepth);
static_assert(CANON_MAP == static_cast<int>(Kind::map) &&
              CANON_TOKEN_END == static_cast<int>(Token::Role::end));

inline canon_status report(Error failure, canon_error* error = nullptr) {
  const auto status = static_cast<canon_status>(failure.status);
  if (error != nullptr && status != CANON_OK) *error = {status, failure.offset};
  return status;
}

inline canon_status bad_argument(canon_error* error = nullptr) {
  return report({Status::bad_argument}, error);
}

template <class... Pointers>
bool any_null(Pointers... pointers) {
  return ((pointers == nullptr) || ...);
}

inline bool is_missing(const void* data, size_t size) { return data == nullptr && size != 0; }
inline bool is_missing(const canon_view* value) {
  return value == nullptr || value->data == nullptr;
}

inline Bytes bytes_of(const void* data, size_t size) {
  return {static_cast<const uint8_t*>(data), size};
}
inline View view_of(const canon_view* value) { return std::bit_cast<View>(*value); }

template <class T>
void store(T value, T* out) {
  *out = value;
}
inline void store(bool value, int* out) { *out = value ? 1 : 0; }
inline void store(Bytes bytes, canon_bytes* out) { *out = {bytes.data(), bytes.size()}; }
inline void store(std::string_view text, canon_bytes* out) { store(as_bytes(text), out); }
inline void store(View value, canon_bytes* out) { store(value.bytes(), out); }
inline void store(View value, canon_view* out) { *out = std::bit_cast<canon_view>(value); }
template <size_t Size>
void store(const Checksum<Size>& sum, uint8_t* out) {
  std::memcpy(out, sum.bytes.data(), Size);
}

template <class T, class Out>
canon_status deliver(const Result<T>& result, Out* out, canon_error* error = nullptr) {
  if (!result.has_value()) return report(result.error(), error);
  store(*result, out);
  return CANON_OK;
}

// `explanation` and `message` must outlive `out`.
inline canon_status deliver(const Explanation& explanation, std::string& message,
                            canon_explanation* out) {
  message = explanation.message();
  *out = {message.c_str(), explanation.cause.c_str(), explanation.path.c_str(), explanation.line,
          explanation.column};
  return CANON_OK;
}

// For the few jobs that allocate outside a noexcept function of the C++ API.
template <class Job>
canon_status catching(Job job, canon_error* error = nullptr) noexcept {
  try {
    return job();
  } catch (const std::bad_alloc&) {
    return report({Status::out_of_memory}, error);
  }
}

}  // namespace canon::capi
