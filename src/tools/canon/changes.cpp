#include "tools/canon/changes.hpp"

#include <canon/diff.hpp>
#include <canon/writer.hpp>

#include <format>
#include <ranges>

#include "tools/canon/alignment.hpp"
#include "tools/canon/exact_reader.hpp"
#include "tools/canon/options.hpp"
#include "tools/common/help.hpp"
#include "tools/common/host.hpp"

namespace canon::cli {
namespace {

struct PathStep {
  std::optional<std::string_view> key;
  // Of an item. The index in b is also where it stands once the changes before it are made.
  ItemPair index{};
};

using PathSteps = std::span<const PathStep>;

// As canon::for_each_change, but items are matched by their content.
class AlignedDiffer {
 public:
  using Visit =
      std::function<void(PathSteps, std::optional<View> before, std::optional<View> after)>;

  explicit AlignedDiffer(Visit visit) : visit_(std::move(visit)) {}

  void compare(View a, View b) {
    if (a == b) return;
    if (a.kind() != b.kind() || !a.count()) return visit_(steps_, a, b);
    steps_.emplace_back();
    a.kind() == Kind::array ? compare_arrays(a, b) : compare_maps(a, b);
    steps_.pop_back();
  }

 private:
  void compare_arrays(View a, View b) {
    const std::vector<View> before(std::from_range, *a.items());
    const std::vector<View> after(std::from_range, *b.items());
    ItemPair at{};
    const auto go_to = [&](ItemPair next) {
      for (; at.a < next.a; ++at.a) report({{}, at}, before[at.a], std::nullopt);
      for (; at.b < next.b; ++at.b) report({{}, at}, std::nullopt, after[at.b]);
    };
    for (const ItemPair pair : align(before, after)) {
      go_to(pair);
      steps_.back() = {{}, pair};
      compare(before[at.a++], after[at.b++]);
    }
    go_to({before.size(), after.size()});
  }

  void compare_maps(View a, View b) {
    const Children<Entry> others = *b.entries();
    auto other = others.begin();
    std::vector<Entry> added;
    for (const Entry entry : *a.entries()) {
      while (other != others.end() && (*other).key < entry.key) added.push_back(*other++);
      if (other != others.end() && (*other).key == entry.key) {
        steps_.back() = {entry.key};
        compare(entry.value, (*other++).value);
      } else {
        report({entry.key}, entry.value, std::nullopt);
      }
    }
    std::copy(other, others.end(), std::back_inserter(added));
    for (const Entry& entry : added) report({entry.key}, std::nullopt, entry.value);
  }

  void report(const PathStep& step, std::optional<View> before, std::optional<View> after) {
    steps_.back() = step;
    visit_(steps_, before, after);
  }

  Visit visit_;
  std::vector<PathStep> steps_;
};

std::string json_path(PathSteps steps, bool in_b) {
  std::string path = "$";
  for (const PathStep& step : steps) {
    if (step.key) {
      append_step(path, *step.key);
    } else {
      path.append("[").append(std::to_string(in_b ? step.index.b : step.index.a)).append("]");
    }
  }
  return path;
}

// RFC 6901, as a JSON string.
std::string json_pointer(PathSteps steps) {
  std::string pointer;
  for (const PathStep& step : steps) {
    pointer += '/';
    pointer += step.key ? replace_each(*step.key, {{'~', "~0"}, {'/', "~1"}})
                        : std::to_string(step.index.b);
  }
  Writer writer;
  writer.string(pointer);
  return *to_text(writer.finish()->bytes());
}

bool wants_color(const Arguments& arguments, const Output& output) {
  const std::string_view when = arguments.value(ChangePrinter::kColor).value_or("auto");
  if (when != "auto") return when == "always";
  return output.is_terminal() && os::variable("NO_COLOR").value_or("").empty() &&
         os::variable("TERM") != "dumb";
}

}  // namespace

void list_changes(View a, View b, bool aligned, std::string_view label, const Sink& sink) {
  const auto list = [&](const Change& change) {
    std::string line = with_exact_numbers(change.line());
    if (!label.empty()) line.insert(1, label).insert(1, " ");
    sink(line += '\n');
  };
  if (!aligned) return for_each_change(a, b, list);
  AlignedDiffer([&](PathSteps steps, std::optional<View> before, std::optional<View> after) {
    list({json_path(steps, after.has_value()), before, after});
  }).compare(a, b);
}

void write_patch(View a, View b, const Sink& sink) {
  std::string_view separator = "[\n";
  AlignedDiffer([&](PathSteps steps, std::optional<View> before, std::optional<View> after) {
    const char* const operation = !after ? "remove" : before ? "replace" : "add";
    const std::string value =
        after ? ",\"value\":" + with_exact_numbers(*to_text(after->bytes())) : "";
    sink(std::format(R"({}  {{"op":"{}","path":{}{}}})", std::exchange(separator, ",\n"), operation,
                     json_pointer(steps), value));
  }).compare(a, b);
  sink(a == b ? "[]\n" : "\n]\n");
}

ChangePrinter::ChangePrinter(const Arguments& arguments, Output& output)
    : output_(output),
      is_quiet_(arguments.has(kQuiet)),
      has_color_(wants_color(arguments, output)) {
  if (has_color_) output.treat_as_terminal();
}

void ChangePrinter::print(std::string_view lines) {
  found_ |= !lines.empty();
  if (is_quiet_) return;
  if (!has_color_) {
    output_.write(lines);
    return;
  }
  for (const std::string_view line : lines_of(lines)) {
    const char* const color = line[0] == '-'   ? "\x1b[31m"
                              : line[0] == '+' ? "\x1b[32m"
                                               : "\x1b[33m";
    output_.write_control(color).write(line).write_control("\x1b[m\n");
  }
}

}  // namespace canon::cli
