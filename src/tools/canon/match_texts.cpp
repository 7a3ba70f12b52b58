#include "tools/canon/match_texts.hpp"

#include <canon/context.hpp>

#include <algorithm>
#include <ranges>

#include "tools/canon/position.hpp"

namespace canon::cli {
namespace {

// Walks the value and the text side by side, into those containers only that hold a match.
class MatchFinder {
 public:
  explicit MatchFinder(std::span<const View> matches) : texts_(matches.size()) {
    wanted_.reserve(matches.size());
    for (const View& match : matches) wanted_.push_back({match.offset(), wanted_.size()});
    std::ranges::sort(wanted_, std::greater(), &Wanted::offset);
  }

  std::vector<std::string_view> find(View value, std::string_view text) && {
    visit(value, text);
    return std::move(texts_);
  }

 private:
  struct Wanted {
    std::size_t offset;
    std::size_t index;
  };

  struct Member {
    std::string key;
    std::string_view value;
  };

  void visit(View value, std::string_view text) {
    text = trimmed(text);
    for (; !wanted_.empty() && wanted_.back().offset == value.offset(); wanted_.pop_back()) {
      texts_[wanted_.back().index] = text;
    }
    if (wanted_.empty() || wanted_.back().offset >= value.offset() + value.bytes().size()) return;

    std::vector<std::string_view> texts = children(text);
    if (value.kind() == Kind::array) {
      for (std::size_t i = 0; const View item : *value.items()) visit(item, texts[i++]);
      return;
    }
    std::vector<Member> members;
    members.reserve(texts.size());
    for (const std::string_view entry : texts) members.push_back(member(trimmed(entry)));
    std::ranges::sort(members, {}, &Member::key);
    for (std::size_t i = 0; const Entry entry : *value.entries()) {
      visit(entry.value, members[i++].value);
    }
  }

  static std::vector<std::string_view> children(std::string_view container) {
    const std::string_view inside = container.substr(1);
    std::vector<std::size_t> ends;
    ends.push_back(Splitter().scan(inside, ends));
    std::vector<std::string_view> texts;
    texts.reserve(ends.size());
    for (std::size_t start = 0; const std::size_t end : ends) {
      texts.push_back(inside.substr(start, end - start));
      start = end + 1;
    }
    return texts;
  }

  Member member(std::string_view entry) {
    std::size_t quote = 1;
    while (entry[quote] != '"') quote += entry[quote] == '\\' ? 2 : 1;
    return {std::string(*context_.from_text(entry.substr(0, quote + 1)).as_string()),
            entry.substr(entry.find(':', quote) + 1)};
  }

  std::vector<Wanted> wanted_;  // the next is the last
  std::vector<std::string_view> texts_;
  Context context_;
};

}  // namespace

std::vector<std::string_view> match_texts(std::string_view text, View value,
                                          std::span<const View> matches) {
  if (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  return MatchFinder(matches).find(value, text);
}

}  // namespace canon::cli
