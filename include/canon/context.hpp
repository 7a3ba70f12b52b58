// Reusable scratch memory for the jobs of <canon/convert.hpp>.
#pragma once

#include <canon/convert.hpp>

#include <memory>

namespace canon::inline CANON_ABI {

namespace detail {
class Workspace;
}

// Once a context has done a job, the same again allocates nothing. A result is borrowed until the
// context's next call, and may be the input of that call and, if that fails, of explain().
// Text has a NUL after it.
class CANON_API Context {
 public:
  Context() noexcept;
  Context(Context&& other) noexcept;
  Context& operator=(Context&& other) noexcept;
  ~Context();

  Lookup from_text(std::string_view text) & noexcept;
  Result<std::string_view> to_text(Bytes bytes, Layout layout = Layout::normal) & noexcept;
  Result<std::string_view> format_text(std::string_view text,
                                       Layout layout = Layout::normal) & noexcept;
  Result<Digest> hash_text(std::string_view text) noexcept;

  Result<std::string_view> jcs(Bytes bytes, Ints ints = Ints::exact) & noexcept;
  Result<std::string_view> jcs_text(std::string_view text, Ints ints = Ints::exact) & noexcept;
  Result<Digest> hash_jcs(Bytes bytes, Ints ints = Ints::exact) noexcept;
  Result<Digest> hash_jcs_text(std::string_view text, Ints ints = Ints::exact) noexcept;

  Lookup without(View value, std::span<const std::string_view> paths) & noexcept;
  Lookup without(View value, std::initializer_list<std::string_view> paths) & noexcept {
    return without(value, std::span(paths));
  }

  // Gives back the memory that earlier calls made the context keep.
  void trim() noexcept;

 private:
  std::unique_ptr<detail::Workspace> workspace_;
};

}  // namespace canon::inline CANON_ABI
