// Reusable scratch memory for the jobs of <canon/convert.hpp> and <canon/paths.hpp>.
#pragma once

#include <canon/convert.hpp>

#include <memory>

namespace canon::inline CANON_ABI {

namespace detail {
class Workspace;
}

// How far a job on many inputs got. Unless all are done, the error is that of the input at `done`.
struct [[nodiscard]] Batch {
  std::size_t done = 0;
  Error error;
};

// Once a context has done a job, the same again allocates nothing, unless earlier results are still
// held. A result stays good as long as it lives, and so does a View or string_view taken out of it.
// That also lasts until the context's next call, and may be the input of that call and, if that
// fails, of explain(). Text has a NUL after it.
class CANON_API Context {
 public:
  using Text = Borrowed<std::string_view>;

  Context() noexcept;
  Context(Context&& other) noexcept;
  Context& operator=(Context&& other) noexcept;
  ~Context();

  Lookup from_text(std::string_view text, const Options& options = {}) & noexcept;
  Lookup from_bytes(Bytes bytes, const Options& options) & noexcept;
  Text to_text(Bytes bytes, const Options& options = {}) & noexcept;
  Text format_text(std::string_view text, const Options& options = {}) & noexcept;
  Result<Digest> hash_text(std::string_view text, const Options& options = {}) noexcept;
  Result<Digest> hash(Bytes bytes, const Options& options) noexcept;
  Result<void> check_form(std::string_view text, const Options& options = {}) noexcept;

  // The hash of each, up to the first that is refused. Many at once cost less than each alone.
  // `digests` must have room for them all.
  Batch hash_texts(std::span<const std::string_view> texts, std::span<Digest> digests,
                   const Options& options = {}) noexcept;
  Batch hash_each(std::span<const Bytes> documents, std::span<Digest> digests,
                  const Options& options = {}) noexcept;

  // to_text() in pieces, so that pretty text, which can be a thousand times the size of its value,
  // is never held whole. A failure comes before the first piece, unless it is for lack of memory.
  // What `sink` throws is passed on.
  Result<void> print(View value, const Options& options,
                     const std::function<void(std::string_view)>& sink);

  Borrowed<std::span<const View>> select(View value, const Paths& paths) & noexcept;
  Borrowed<std::span<const View>> select(Bytes bytes, const Paths& paths) & noexcept;
  Lookup without(View value, const Paths& paths) & noexcept;
  Lookup without(Bytes bytes, const Paths& paths) & noexcept;

  Text to_text(Bytes bytes, Layout layout) & noexcept { return to_text(bytes, {.layout = layout}); }
  Text format_text(std::string_view text, Layout layout) & noexcept {
    return format_text(text, {.layout = layout});
  }
  Text jcs(Bytes bytes, Ints ints = Ints::exact) & noexcept {
    return to_text(bytes, {.form = Form::jcs, .ints = ints});
  }
  Text jcs_text(std::string_view text, Ints ints = Ints::exact) & noexcept {
    return format_text(text, {.form = Form::jcs, .ints = ints});
  }
  Result<Digest> hash_jcs(Bytes bytes, Ints ints = Ints::exact) noexcept {
    return hash(bytes, {.form = Form::jcs, .ints = ints});
  }
  Result<Digest> hash_jcs_text(std::string_view text, Ints ints = Ints::exact) noexcept {
    return hash_text(text, {.form = Form::jcs, .ints = ints});
  }

  // Gives back the memory that earlier calls made the context keep.
  void trim() noexcept;

 private:
  std::unique_ptr<detail::Workspace> workspace_;
};

}  // namespace canon::inline CANON_ABI
