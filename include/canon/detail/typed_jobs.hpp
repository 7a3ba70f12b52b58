// What the functions of <canon/codec.hpp> are made of.
#pragma once

#include <canon/detail/codec_base.hpp>
#include <canon/options.hpp>

namespace canon::inline CANON_ABI::detail {

// These pass on a writer's failure.
CANON_API Result<Buffer> to_buffer(const Lookup& document) noexcept;
CANON_API Result<Buffer> to_buffer(const Lookup& document, const Options& options) noexcept;
CANON_API Result<Digest> to_digest(const Lookup& document, const Options& options) noexcept;
CANON_API Result<std::string> to_string(const Lookup& document, const Options& options) noexcept;
CANON_API Explanation explain(Writer& writer, const Options& options);

template <class T, Rules Given, Lifetime Input = Lifetime::lasting>
Result<T> read_value(const Lookup& value) {
  if (!value) return value.error();
  Reader<Given, Input> in{Cursor(*value)};
  if constexpr (DefaultConstructible<T> && !Made<T, decltype(in)>) {
    T out = T();
    if (detail::read_into(in, out)) return Result<T>(std::move(out));
  } else {
    if (std::optional<T> made = detail::make<T>(in)) return Result<T>(*std::move(made));
  }
  return in.error;
}

CANON_API Explanation explain(const Cursor& stopped, Bytes input);

template <class T, Rules Given>
Explanation explain_reading(const Lookup& document, Bytes input) {
  if (!document) return canon::explain(document.error(), input);
  Reader<Given, Lifetime::lasting> in{Cursor(*document)};
  static_cast<void>(detail::make<T>(in));
  return detail::explain(in, input);
}

// A text as bytes, and the way from a place in those back to the text.
class CANON_API ParsedText {
 public:
  ParsedText(std::string_view text, const Options& options) noexcept;
  ParsedText(const ParsedText&) = delete;

  [[nodiscard]] const Lookup& document() const noexcept { return document_; }
  [[nodiscard]] Error in_text(Error error) const noexcept;
  [[nodiscard]] Explanation in_text(Explanation explanation) const;

 private:
  std::string_view text_;
  Result<Buffer> bytes_;
  Lookup document_;
};

}  // namespace canon::inline CANON_ABI::detail
