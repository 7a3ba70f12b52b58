#include "support/interfaces.hpp"

#include <bxm_canon.h>

#include <canon/canon.hpp>
#include <stdexcept>

#include "support/bytes.hpp"
#include "support/c_calls.h"

namespace canon::test {
namespace {

// They last, so that each job meets whatever the jobs before it left behind.
Context context;
Writer writer;
const std::unique_ptr<canon_context, void (*)(canon_context*)> c_context(canon_context_new(),
                                                                         canon_context_free);
const std::unique_ptr<canon_writer, void (*)(canon_writer*)> c_writer(canon_writer_new(),
                                                                      canon_writer_free);

void require(bool holds, const std::string& complaint) {
  if (!holds) throw std::runtime_error(complaint);
}

std::string content_of(const std::string& text) { return text; }
std::string content_of(std::string_view text) {
  require(*(text.data() + text.size()) == '\0', "a context's text has no NUL after it");
  return std::string(text);
}
std::string content_of(const Buffer& bytes) { return std::string(as_chars(bytes)); }
std::string content_of(View value) { return std::string(as_chars(value.bytes())); }
std::string content_of(const Digest& digest) { return digest.hex(); }
std::string content_of(canon_bytes bytes) {
  return std::string(as_chars({bytes.data, bytes.size}));
}

Error error_of(canon_error error) { return {static_cast<Status>(error.status), error.offset}; }

// Holds every interface to the outcome of the first.
class Jury {
 public:
  explicit Jury(std::string_view input) : input_(input) {}

  [[nodiscard]] std::string_view text() const { return input_.text(); }
  [[nodiscard]] Bytes bytes() const { return input_.bytes(); }
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

  template <class T>
  void first(const Result<T>& result) {
    if (result) {
      outcome_.output = content_of(*result);
    } else {
      outcome_.refusal = explain(result.error(), bytes());
    }
  }

  void same_error(const std::string& who, Error error) const {
    require(error == outcome_.refusal.error,
            who + " gives " + Outcome{"ok", {error, "", ""}}.shown() + ", not " +
                (outcome_ ? "ok" : outcome_.shown()) + ", for " + excerpt());
  }

  template <class T>
  void same(const std::string& who, const Result<T>& result, std::string_view output) const {
    same_error(who, result.error());
    if (result) same_output(who, content_of(*result), output);
  }

  void same_in_c(c_job job, std::uint32_t flags, std::string_view output) const {
    const std::string who = "C job " + std::to_string(job);
    const c_outcome got = c_call(c_context.get(), job, flags, bytes().data(), bytes().size());
    same_error(who, error_of(got.error));
    if (outcome_) return same_output(who, content_of(got.out) + got.hex, output);
    const Explanation& wanted = outcome_.refusal;
    const canon_explanation& why = got.explanation;
    require(why.message == wanted.message() && why.cause == wanted.cause &&
                why.path == wanted.path && why.line == wanted.line && why.column == wanted.column,
            who + " explains otherwise: " + why.message);
  }

  void same_in_bxm(c_job job, std::string_view output) const {
    const std::string who = "bxm job " + std::to_string(job);
    c_bxm_outcome got = c_call_bxm(job, bytes().data(), bytes().size());
    const std::string said =
        got.message ? got.message : content_of(canon_bytes{got.out, got.size}) + got.hex;
    c_free_bxm(&got);
    const int refusal = job == C_FROM_TEXT ? BXM_ERR_TEXT : BXM_ERR_DECODE;
    require(got.result == (outcome_ ? BXM_OK : refusal), who + " has another result");
    same_output(who, said, outcome_ ? std::string(output) : outcome_.refusal.message());
  }

  void same_copy_in_c(const std::string& who, decltype(c_copy_by_views) copy) const {
    canon_writer_reset(c_writer.get());
    same_error(who, error_of(copy(bytes().data(), bytes().size(), c_writer.get())));
    canon_bytes written{};
    canon_writer_finish(c_writer.get(), &written);
    if (outcome_) same_output(who, content_of(written), text());
  }

 private:
  void same_output(const std::string& who, std::string_view got, std::string_view wanted) const {
    require(got == wanted, who + " has another output for " + excerpt());
  }
  [[nodiscard]] std::string excerpt() const { return printable(text().substr(0, 200)); }

  Exact input_;
  Outcome outcome_;
};

std::uint32_t flags_of(Layout layout) { return layout == Layout::pretty ? CANON_PRETTY : 0; }
std::uint32_t flags_of(Ints ints) {
  return ints == Ints::rounded ? CANON_JCS | CANON_ROUND_INTS : CANON_JCS;
}

void check_verdicts(const Jury& jury) {
  jury.same_error("check", check(jury.bytes()).error());
  jury.same_in_c(C_CHECK, 0, "");
  jury.same_in_bxm(C_CHECK, "");

  const std::string digest = sha256(jury.text());
  jury.same("hash", hash(jury.bytes()), digest);
  jury.same_in_c(C_HASH, 0, digest);
  jury.same_in_bxm(C_HASH, digest);

  const Result<Fingerprint> print = fingerprint(jury.bytes());
  jury.same_error("fingerprint", print.error());
  jury.same_in_c(C_FINGERPRINT, 0, print ? print->hex() : "");
}

void check_copies(const Jury& jury) {
  jury.same("view", view(jury.bytes()), jury.text());
  jury.same_copy_in_c("a copy by views", c_copy_by_views);
  jury.same_copy_in_c("a copy by tokens", c_copy_by_tokens);

  const Result<Value> tree = decode(jury.bytes());
  jury.same_error("decode", tree.error());
  if (!tree) return;
  writer.reset();
  jury.same("encode", writer.value(*tree).finish(), jury.text());
}

canon_view c_view_of(const Exact& document) {
  canon_view root{};
  canon_view_of(document.bytes().data(), document.bytes().size(), &root, nullptr);
  return root;
}

}  // namespace

std::string Outcome::shown() const {
  if (*this) return output;
  return name(refusal.error.status) + (" at " + std::to_string(refusal.error.offset));
}

std::string Outcome::hex() const { return *this ? to_hex(as_bytes(output)) : shown(); }

Outcome encoded(std::string_view text) {
  Jury jury(text);
  jury.first(from_text(jury.text()));
  const std::string& bytes = jury.outcome().output;
  jury.same("Context::from_text", context.from_text(jury.text()), bytes);
  jury.same_in_c(C_FROM_TEXT, 0, bytes);
  jury.same_in_bxm(C_FROM_TEXT, bytes);

  const std::string digest = sha256(bytes);
  jury.same("hash_text", hash_text(jury.text()), digest);
  jury.same("Context::hash_text", context.hash_text(jury.text()), digest);
  jury.same_in_c(C_HASH_TEXT, 0, digest);
  return jury.outcome();
}

Outcome decoded(std::string_view bytes, Layout layout) {
  Jury jury(bytes);
  jury.first(to_text(jury.bytes(), layout));
  const std::string& text = jury.outcome().output;
  jury.same("Context::to_text", context.to_text(jury.bytes(), layout), text);
  jury.same_in_c(C_TO_TEXT, flags_of(layout), text);
  if (layout == Layout::normal) jury.same_in_bxm(C_TO_TEXT, text);
  check_verdicts(jury);
  check_copies(jury);
  return jury.outcome();
}

Outcome formatted(std::string_view text, Layout layout) {
  Jury jury(text);
  jury.first(format_text(jury.text(), layout));
  const std::string& output = jury.outcome().output;
  jury.same("Context::format_text", context.format_text(jury.text(), layout), output);
  jury.same_in_c(C_FORMAT, flags_of(layout), output);

  const Outcome bytes = encoded(text);
  jury.same_error("from_text", bytes.refusal.error);
  require(!bytes || decoded(bytes.output, layout).output == output,
          "the text of the bytes is not " + printable(output.substr(0, 200)));
  return jury.outcome();
}

Outcome jcs_of_text(std::string_view text, Ints ints) {
  Jury jury(text);
  jury.first(jcs_text(jury.text(), ints));
  const std::string& output = jury.outcome().output;
  jury.same("Context::jcs_text", context.jcs_text(jury.text(), ints), output);
  jury.same_in_c(C_FORMAT, flags_of(ints), output);

  const std::string digest = sha256(output);
  jury.same("hash_jcs_text", hash_jcs_text(jury.text(), ints), digest);
  jury.same("Context::hash_jcs_text", context.hash_jcs_text(jury.text(), ints), digest);
  jury.same_in_c(C_HASH_TEXT, flags_of(ints), digest);
  if (jury.outcome()) jury.same("reading the output back", jcs_text(output), output);
  return jury.outcome();
}

Outcome jcs_of_bytes(std::string_view bytes, Ints ints) {
  Jury jury(bytes);
  jury.first(jcs(jury.bytes(), ints));
  const std::string& output = jury.outcome().output;
  jury.same("Context::jcs", context.jcs(jury.bytes(), ints), output);
  jury.same_in_c(C_TO_TEXT, flags_of(ints), output);

  const std::string digest = sha256(output);
  jury.same("hash_jcs", hash_jcs(jury.bytes(), ints), digest);
  jury.same("Context::hash_jcs", context.hash_jcs(jury.bytes(), ints), digest);
  jury.same_in_c(C_HASH_JCS, flags_of(ints), digest);
  if (jury.outcome()) jury.same("reading the output back", jcs_text(output), output);
  return jury.outcome();
}

Outcome text_without(std::string_view text, const std::vector<std::string>& paths) {
  Outcome whole = encoded(text);
  if (!whole) return whole;
  Jury jury(whole.output);
  const std::vector<std::string_view> views(paths.begin(), paths.end());
  jury.first(without(*view(jury.bytes()), views));
  const std::string& bytes = jury.outcome().output;
  jury.same("Context::without", context.without(*view(jury.bytes()), views), bytes);

  std::vector<const char*> strings;
  strings.reserve(paths.size());
  for (const std::string& path : paths) strings.push_back(path.c_str());
  canon_bytes out{};
  canon_error error{};
  canon_without(c_context.get(), jury.bytes().data(), jury.bytes().size(), strings.data(),
                strings.size(), &out, &error);
  jury.same_error("canon_without", error_of(error));
  require(content_of(out) == bytes, "canon_without has another output");
  return jury.outcome() ? decoded(bytes) : jury.outcome();
}

std::string diff_of(std::string_view a, std::string_view b) {
  const Exact before(*from_text(a));
  const Exact after(*from_text(b));
  const std::vector<Change> changes = *diff(*view(before.bytes()), *view(after.bytes()));

  const canon_view c_before = c_view_of(before);
  const canon_view c_after = c_view_of(after);
  const canon_change* c_changes = nullptr;
  std::size_t count = 0;
  require(canon_diff(c_context.get(), &c_before, &c_after, &c_changes, &count) == CANON_OK &&
              count == changes.size(),
          "canon_diff has another count");

  // A change's views are the values at its path, and are absent where there is none.
  const auto is_at = [](const Exact& document, const std::string& path, std::optional<View> value,
                        canon_view c_value) {
    const Lookup found = view(document.bytes()).at_path(path);
    if (!found) return !value && c_value.data == nullptr;
    return value == *found && value->offset() == found->offset() &&
           c_value.data == found->bytes().data() && c_value.size == found->bytes().size();
  };
  std::string lines;
  for (const Change& change : changes) {
    const canon_change& in_c = *c_changes++;
    require(in_c.line == change.line() && in_c.path == change.path, "canon_diff differs");
    require(is_at(before, change.path, change.before, in_c.before) &&
                is_at(after, change.path, change.after, in_c.after),
            "the views of a change are not at " + change.path);
    lines += change.line() + "\n";
  }
  return lines;
}

}  // namespace canon::test
