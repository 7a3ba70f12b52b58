// The reader behind --each.
//
// Where the path leads through maps to one array, the items of that array are cut out as they come.
// All else is the envelope, which is kept and checked as one text; only the items of its other
// long arrays are checked as they come, and dropped. For any other path or shape, the rest of the
// document is held and the library finds the matches.
#include <canon/context.hpp>

#include <format>
#include <utility>

#include "tools/canon/match_texts.hpp"
#include "tools/canon/record_reader.hpp"

namespace canon::cli {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// The path less its last step, if that is a wildcard.
std::optional<std::string_view> before_wildcard(std::string_view path) {
  for (const std::string_view wildcard : {"[*]", ".*"}) {
    if (path.ends_with(wildcard)) return path.substr(0, path.size() - wildcard.size());
  }
  return std::nullopt;
}

class MatchReader final : public RecordReader {
 public:
  MatchReader(Source& source, std::string_view path)
      : RecordReader(source, Framing::items), path_(path), paths_(path) {
    if (source.content() == Content::text && is_singular(before_wildcard(path).value_or(""))) {
      matcher_.emplace(paths_);
    }
  }

 private:
  enum class Stage : std::uint8_t { envelope, items, broken, held };

  bool fill(RecordBatch& batch) override {
    while (batch.records.empty()) {
      switch (stage_) {
        case Stage::envelope: read_envelope(); break;
        case Stage::items: read_items(batch); break;
        case Stage::broken: refuse_envelope();
        case Stage::held: return take_held(batch);
      }
    }
    return true;
  }

  // The envelope, up to the next array or the end of what has been read.
  void read_envelope() {
    if (!matcher_) return hold_the_rest();
    if (unused().empty() && !read_more()) return hold_the_rest();
    for (std::size_t i = 0; i < unused().size(); ++i) {
      const char c = unused()[i];
      if (in_string_) {
        const bool is_escaped = std::exchange(after_backslash_, !after_backslash_ && c == '\\');
        in_string_ = is_escaped || c != '"';
      } else if (c == '"') {
        in_string_ = true;
        last_string_ = envelope_.text().size() + i;
      } else if (c == '{') {
        if (std::exchange(next_is_on_path_, false)) ++maps_on_path_;
        ++open_maps_;
      } else if (c == '}' && open_maps_ != 0) {
        maps_on_path_ = std::min(maps_on_path_, --open_maps_);
        next_is_on_path_ = false;
      } else if (c == ':' && open_maps_ != 0 && open_maps_ == maps_on_path_) {
        keep(i + 1);
        return follow_key();
      } else if (c == '[') {
        keep(i + 1);
        return std::exchange(next_is_on_path_, false) ? enter_array() : pass_array();
      }
    }
    keep(unused().size());
  }

  void follow_key() {
    std::string_view text = envelope_.text().substr(last_string_);
    text.remove_suffix(1);
    const auto key = context_.from_text(text).as_string();
    if (!key) refuse_envelope();
    const auto match = matcher_->key(open_maps_ - 1, *key);
    next_is_on_path_ = match == PathMatcher::Match::inside && !found_array_;
    if (match == PathMatcher::Match::named && !found_array_) hold_the_rest();
  }

  void enter_array() {
    const auto names = [&](std::size_t index) {
      return matcher_->index(open_maps_, index, 2) == PathMatcher::Match::named;
    };
    if (!names(0) || !names(1)) return hold_the_rest();
    check_envelope(0);
    found_array_ = true;
    begin_array();
    stage_ = Stage::items;
  }

  // An array that is no part of the path.
  void pass_array() {
    if (const std::size_t closer = Splitter().scan(unused(), commas_); closer != kNotFound) {
      commas_.clear();
      return keep(closer + 1);
    }
    check_envelope(0);
    begin_array();
    RecordBatch piece;
    for (std::size_t closer = kNotFound; closer == kNotFound;) {
      const Position start = position();
      os::Block& data = begin_batch(piece);
      closer = scan_items(data);
      const std::size_t size = commas_.empty() ? 0 : commas_.back() + 1;
      end_batch(data, size);
      check_items(data.view(), start);
      if (closer != kNotFound) end_array(closer - size + 1);
    }
  }

  void check_items(std::string_view items, const Position& start) {
    Excerpt array;
    array.append("[", start);
    array.append(items, start);
    array.append("0]", position());
    if (const Error error = parse_in_any_form(array.text()).error(); error.status != Status::ok) {
      refuse(array, error);
    }
  }

  void read_items(RecordBatch& batch) {
    os::Block& data = begin_batch(batch);
    const std::size_t closer = scan_items(data);
    if (closer != kNotFound) commas_.push_back(closer);
    std::size_t size = 0;
    for (const std::size_t end : commas_) {
      const std::string_view item = trimmed(data.view().substr(size, end - size));
      // On its own such an item could be accepted, so it is left for the envelope to refuse.
      const bool is_bad = item.starts_with(kUtf8Mark) || data.view()[end] == '}';
      if (is_bad || (item.empty() && end == closer)) {
        end_batch(data, size);
        cut_items_ = batch.records_before != 0 || !batch.records.empty();
        end_array(end - size + 1);
        if (is_bad) stage_ = Stage::broken;
        return;
      }
      batch.records.push_back(item);
      size = end == closer ? end : end + 1;
    }
    end_batch(data, size);
    if (closer == kNotFound) return;
    cut_items_ = false;
    end_array(1);
  }

  void begin_array() {
    splitter_ = {};
    scanned_ = 0;
    cut_items_ = false;
  }

  // Reads on until `data` has a comma of the array, or its closing bracket, whose offset it
  // returns.
  std::size_t scan_items(os::Block& data) {
    for (commas_.clear();;) {
      const std::size_t closer = splitter_.scan(data.view().substr(scanned_), commas_);
      for (std::size_t& comma : commas_) comma += scanned_;
      cut_items_ |= !commas_.empty();
      if (closer != kNotFound) return scanned_ + closer;
      if (!commas_.empty()) {
        scanned_ = data.size() - (commas_.back() + 1);
        return kNotFound;
      }
      scanned_ = data.size();
      const bool fits = trimmed(data.view()).size() <= source().max_size() &&
                        data.size() / 2 <= source().max_size() + (1 << 20);
      if (!fits) throw source().too_large(position(), "the item");
      if (!read_more(data)) {
        end_batch(data, 0);
        end_array(unused().size());
        refuse_envelope();
      }
    }
  }

  // The envelope gets the next `size` bytes, after a stand-in for the items that were cut out.
  void end_array(std::size_t size) {
    if (cut_items_) envelope_.append("0,", position());
    keep(size);
    commas_.clear();
    stage_ = Stage::envelope;
  }

  // Moves what has been read to the envelope. A fault is looked for each time that has doubled.
  void keep(std::size_t size) {
    envelope_.append(unused().substr(0, size), position());
    use(size);
    if (envelope_.text().size() > std::max<std::uint64_t>(source().max_size(), 1 << 20)) {
      throw source().too_large(kNowhere, "the part of the document that must be held");
    }
    if (matcher_ && envelope_.text().size() > next_check_) {
      constexpr std::size_t kLongestEscape = 12;
      check_envelope(kLongestEscape);
      next_check_ = 2 * envelope_.text().size();
    }
  }

  // Throws unless the envelope is good, but for its last `unfinished` bytes and what is to come.
  void check_envelope(std::size_t unfinished) {
    const Error error = parse_in_any_form(envelope_.text()).error();
    if (error.status == Status::ok) return;
    if (unfinished == kWhole || (error.status != Status::text_unexpected_end &&
                                 error.offset + unfinished < envelope_.text().size())) {
      refuse(envelope_, error);
    }
  }

  [[noreturn]] void refuse_envelope() {
    refuse(envelope_, parse_in_any_form(envelope_.text()).error());
  }

  [[noreturn]] void refuse(const Excerpt& excerpt, Error error) const {
    Explanation explanation = explain(error, excerpt.text());
    if (!excerpt.has_gaps()) throw source().refusal(explanation);
    // Its indexes would not count the items that were cut out.
    explanation.path.resize(std::min(explanation.path.find('['), explanation.path.size()));
    if (&excerpt != &envelope_) explanation.path.clear();
    const char* const fault = excerpt.text().data() + explanation.error.offset;
    throw source().refusal_at(excerpt.position_of(fault), explanation);
  }

  void hold_the_rest() {
    matcher_.reset();
    stage_ = Stage::held;
    do keep(unused().size());
    while (read_more());
    if (found_array_) return check_envelope(kWhole);

    const std::string_view document = envelope_.text();
    const bool is_text = source().content() == Content::text;
    const Lookup value = is_text ? parse_in_any_form(document) : view(as_bytes(document));
    if (!value) refuse(envelope_, value.error());
    const auto matches = select(*value, paths_);
    if (!matches) refuse(envelope_, matches.error());
    if (matches->empty()) require_empty_container(*value);
    if (is_text) {
      held_ = match_texts(document, *value, *matches);
    } else {
      for (const View match : *matches) held_.push_back(as_chars(match.bytes()));
    }
    context_.trim();
  }

  // Each record is judged later, by the rules that the command asks for.
  Lookup parse_in_any_form(std::string_view text) {
    const Lookup value = context_.from_text(text, {.form = Form::jcs, .ints = Ints::rounded});
    return value.error().status == Status::text_jcs_bytes ? context_.from_text(text) : value;
  }

  // A path with a slip in it must not pass for a file with no records.
  void require_empty_container(View value) const {
    const auto parents = select(value, before_wildcard(path_).value_or(path_));
    const auto is_container = [](View parent) { return parent.count().has_value(); };
    if (parents && std::ranges::any_of(*parents, is_container)) return;
    throw BadInput(source().name(), kNowhere,
                   std::format("--each {} matches nothing", quoted(path_)));
  }

  bool take_held(RecordBatch& batch) {
    batch.held = &envelope_;
    for (std::size_t size = 0; size < 256 << 10 && taken_ < held_.size(); ++taken_) {
      size += batch.records.emplace_back(held_[taken_]).size();
    }
    return !batch.records.empty();
  }

  static constexpr std::size_t kWhole = SIZE_MAX;

  std::string_view path_;
  Paths paths_;
  std::optional<PathMatcher> matcher_;  // while the document is streamed
  Stage stage_ = Stage::envelope;
  Context context_;

  Excerpt envelope_;
  std::size_t next_check_ = 64 << 10;
  std::size_t open_maps_ = 0;
  std::size_t maps_on_path_ = 0;  // the outermost of those
  std::size_t last_string_ = 0;   // where it starts in the envelope
  bool in_string_ = false;
  bool after_backslash_ = false;
  bool next_is_on_path_ = true;
  bool found_array_ = false;

  Splitter splitter_;
  std::vector<std::size_t> commas_;
  std::size_t scanned_ = 0;  // of what is unused
  bool cut_items_ = false;

  std::vector<std::string_view> held_;
  std::size_t taken_ = 0;
};

}  // namespace

std::unique_ptr<RecordReader> read_matches(Source& source, std::string_view path) {
  return std::make_unique<MatchReader>(source, path);
}

}  // namespace canon::cli
