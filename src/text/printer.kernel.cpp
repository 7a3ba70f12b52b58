#include "text/printer.hpp"

#include "text/escape.hpp"
#include "text/jcs_order.hpp"
#include "text/number_writer.hpp"
#include "text/numbers.hpp"

CANON_KERNEL_BEGIN
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::size_t kPieceSize = std::size_t{64} << 10;

// Hands on all but what the printer may yet take back: a comma, a line feed and indentation.
[[gnu::noinline]] std::uint8_t* drain(ByteScratch& buffer, std::uint8_t* out,
                                      const TextSink& sink) {
  constexpr std::size_t kKept = 2 + kIndent * kMaxDepth;
  if (between(buffer.begin(), out) <= kKept) return out;
  sink(as_chars({buffer.begin(), out - kKept}));
  return std::copy(out - kKept, out, buffer.begin());
}

CANON_INLINE std::uint8_t* with_room(ByteScratch& buffer, std::uint8_t* out, std::size_t size) {
  if (between(out, buffer.end()) >= size + kSlack) [[likely]]
    return out;
  return buffer.grow(out, size + kSlack);
}

// The content of a string of any length, between its quotes.
[[gnu::noinline]] std::uint8_t* put_escaped(ByteScratch& buffer, std::uint8_t* out, Bytes text,
                                            const std::uint8_t* readable_end, Form form) {
  const std::uint8_t* p = text.data();
  const std::uint8_t* const end = p + text.size();
  out = with_room(buffer, out, text.size());
  for (;;) {
    const Wide vector = Wide::load(p, readable_end);
    vector.store(out);
    const Wide::Mask stops = vector.needing_escape();
    if (stops == 0 && between(p, end) > Wide::kSize) {
      p += Wide::kSize;
      out += Wide::kSize;
      continue;
    }
    const std::size_t plain = Wide::first(stops);
    if (plain >= between(p, end)) return out + between(p, end);
    p += plain;
    out = with_room(buffer, out + plain, between(p, end));
    out = put_escape(out, *p++, form);
  }
}

// Every value is followed by a comma, which the end of its container or of the text takes back.
// `FloatsOf` is the form whose spelling of floats it has.
template <Form FloatsOf, Layout In>
class Printer : public Visitor {
 public:
  CANON_INLINE Printer(Bytes input, ByteScratch& buffer, Form form, const TextSink* sink = nullptr)
      : buffer_(buffer),
        out_(buffer.reserve(sink != nullptr ? 2 * kPieceSize
                                            : input.size() + input.size() / 2 + 2 * kSlack)),
        input_end_(input.data() + input.size()),
        sink_(sink),
        form_(form) {}

  CANON_INLINE bool null(At /*at*/) { return word("null"); }
  CANON_INLINE bool boolean(At /*at*/, bool value) { return value ? word("true") : word("false"); }
  CANON_INLINE bool integer(At /*at*/, std::int64_t value) {
    return end_value(put_int_text(out_, value));
  }
  CANON_INLINE bool floating(At /*at*/, std::uint64_t bits) {
    return end_value(put_float_text<FloatsOf>(out_, bits));
  }
  CANON_INLINE bool bytes(At /*at*/, Bytes content) {
    out_ = with_room(buffer_, out_, 2 * content.size());
    append("h\"");
    out_ = put_hex(out_, content);
    return word("\"");
  }
  CANON_INLINE bool string(At /*at*/, Bytes text) {
    quoted<Wide>(text);
    return end_value(out_);
  }
  CANON_INLINE bool key(At /*at*/, Bytes text) {
    quoted<Block>(text);
    append(kPretty ? ": " : ":");
    return true;
  }

  CANON_INLINE bool open(At /*at*/, Kind kind, std::size_t count) {
    *out_++ = kind == Kind::map ? '{' : '[';
    ++depth_;
    if (kPretty && count > 0) new_line();
    if (count == 0) *out_++ = '\0';
    out_ = with_room(buffer_, out_, 0);
    return true;
  }
  CANON_INLINE bool close(At /*after*/, Kind kind) {
    const bool on_new_line = kPretty && out_[-1] != '\0';
    out_ -= on_new_line ? separator_size() : 1;
    --depth_;
    if (on_new_line) new_line();
    *out_ = kind == Kind::map ? '}' : ']';
    return end_value(out_ + 1);
  }

  CANON_INLINE std::string_view finish() {
    out_ -= separator_size();
    *out_ = '\0';
    return as_chars({buffer_.begin(), out_});
  }

 protected:
  [[nodiscard]] CANON_INLINE std::uint8_t* out() const { return out_; }
  [[nodiscard]] CANON_INLINE const std::uint8_t* input_end() const { return input_end_; }
  [[nodiscard]] CANON_INLINE std::uint8_t* start() const { return buffer_.begin(); }

 private:
  static constexpr bool kPretty = In == Layout::pretty;

  CANON_INLINE void append(std::string_view text) {
    std::memcpy(out_, text.data(), text.size());
    out_ += text.size();
  }
  CANON_INLINE bool word(std::string_view text) {
    append(text);
    return end_value(out_);
  }

  // Leaves room for a short key and a short value, so that neither needs to ask.
  CANON_INLINE bool end_value(std::uint8_t* end) {
    *end = ',';
    out_ = end + 1;
    if (kPretty) new_line();
    out_ = with_room(buffer_, out_, 0);
    return true;
  }
  [[nodiscard]] CANON_INLINE std::size_t separator_size() const {
    return kPretty ? 2 + kIndent * depth_ : 1;
  }
  CANON_INLINE void new_line() {
    if (sink_ != nullptr && between(start(), out_) > kPieceSize) [[unlikely]]
      out_ = drain(buffer_, out_, *sink_);
    out_ = with_room(buffer_, out_, kIndent * depth_);
    *out_++ = '\n';
    Wide::of(' ').store(out_);
    if (kIndent * depth_ > Wide::kSize) std::memset(out_, ' ', kIndent * depth_);
    out_ += kIndent * depth_;
  }

  template <class Vector>
  CANON_INLINE void quoted(Bytes text) {
    *out_++ = '"';
    const Vector vector = Vector::load(text.data(), input_end_);
    vector.store(out_);
    if (text.size() <= Vector::first(vector.needing_escape())) [[likely]] {
      out_ += text.size();
    } else {
      out_ = put_escaped(buffer_, out_, text, input_end_, form_);
    }
    *out_++ = '"';
  }

  ByteScratch& buffer_;
  std::uint8_t* out_;
  const std::uint8_t* const input_end_;
  const TextSink* const sink_;
  const Form form_;
  std::size_t depth_ = 0;
};

class FormPrinter : public Printer<Form::jcs, Layout::normal> {
 public:
  CANON_INLINE FormPrinter(Bytes input, ByteScratch& buffer, FormRules rules)
      : Printer(input, buffer, rules.numbers.form),
        rules_(rules),
        largest_int_(rules.numbers.largest_plain_int()) {}

  CANON_INLINE bool integer(At at, std::int64_t value) {
    if (magnitude(value) <= largest_int_) [[likely]]
      return Printer::integer(at, value);
    return number(
        at, as_the_form_reads(Kind::integer, static_cast<std::uint64_t>(value), rules_.numbers));
  }

  CANON_INLINE bool floating(At at, std::uint64_t bits) {
    if (is_jcs()) [[likely]]
      return Printer::floating(at, bits);
    return number(at, as_the_form_reads(Kind::floating, bits, rules_.numbers));
  }

  CANON_INLINE bool bytes(At /*at*/, Bytes /*content*/) {
    refusal = is_jcs() ? Status::jcs_bytes : Status::json_bytes;
    return false;
  }

  CANON_INLINE bool key(At at, Bytes text) {
    const std::size_t offset = between(start(), out());
    Printer::key(at, text);
    if (text.size() > Block::first(Block::load(text.data(), input_end()).non_ascii()) && is_jcs()) {
      const std::span printed(start() + offset, out());
      order_may_differ = order_may_differ || has_supplementary(text);
      if (rules_.keys_are_ranked) unrank(printed);
    }
    return true;
  }

  Status refusal = Status::ok;
  bool order_may_differ = false;

 private:
  [[nodiscard]] CANON_INLINE bool is_jcs() const { return rules_.numbers.form == Form::jcs; }

  // By way of its text, so that each form's rule for numbers stands in one place.
  [[gnu::noinline]] static Number as_the_form_reads(Kind kind, std::uint64_t bits,
                                                    NumberRules rules) {
    std::array<std::uint8_t, kSlack> text;
    const std::uint8_t* const end = kind == Kind::integer
                                        ? put_int_text(text.data(), static_cast<std::int64_t>(bits))
                                        : put_float_text<Form::canon>(text.data(), bits);
    return read_any_number(text.data(), end, rules);
  }

  CANON_INLINE bool number(At at, const Number& read) {
    if (read.kind == Kind::integer)
      return Printer::integer(at, static_cast<std::int64_t>(read.bits));
    if (read.kind == Kind::floating) return Printer::floating(at, read.bits);
    refusal = is_jcs() ? Status::jcs_inexact_int : Status::form_number;
    return false;
  }

  const FormRules rules_;
  const std::uint64_t largest_int_;
};

template <Input Given, Layout In>
[[gnu::noinline]] Printed print_canon(Bytes bytes, ByteScratch& buffer,
                                      const TextSink* sink = nullptr) {
  Printer<Form::canon, In> printer(bytes, buffer, Form::canon, sink);
  const Stop stop = walk<Given>(bytes, printer);
  if (stop.failed()) return stop.error(bytes);
  return printer.finish();
}

}  // namespace

Printed print(Bytes bytes, Input input, Layout layout, ByteScratch& buffer, const TextSink* sink) {
  if (layout == Layout::pretty) {
    // Indentation can be a thousand times the input: too much to write before finding a fault.
    const Stop stop = input == Input::checked ? Stop{} : check_document(bytes);
    if (stop.failed()) return stop.error(bytes);
    return print_canon<Input::checked, Layout::pretty>(bytes, buffer, sink);
  }
  return input == Input::checked ? print_canon<Input::checked, Layout::normal>(bytes, buffer)
                                 : print_canon<Input::unchecked, Layout::normal>(bytes, buffer);
}

Printed print_form(Bytes bytes, FormRules rules, ByteScratch& buffer, bool& order_may_differ) {
  FormPrinter printer(bytes, buffer, rules);
  const Stop stop = walk<Input::checked>(bytes, printer);
  if (stop.failed()) return Stop{printer.refusal, stop.at}.error(bytes);
  order_may_differ = printer.order_may_differ;
  return printer.finish();
}

CANON_KERNEL_END
