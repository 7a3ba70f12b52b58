#include "tools/canon/options.hpp"

#include "tools/common/failure.hpp"
#include "tools/common/system.hpp"

namespace canon::cli {
namespace {

void require_path(std::string_view path) {
  const auto checked = check_path(path);
  if (!checked) throw Failure(quoted(path) + ": " + explain(checked.error(), path).message());
}

}  // namespace

bool reads_records(const Arguments& arguments) {
  arguments.refuse_together(kLines, {&kEach});
  if (arguments.has(kLines) || arguments.has(kEach)) return true;
  for (const Option* option : {&kKeepGoing, &kKey}) {
    if (arguments.has(*option)) arguments.refuse(spelled(*option) + " needs --lines or --each");
  }
  return false;
}

Options library_options(const Arguments& arguments, Form unless_named) {
  const Form form = arguments.value(kForm).and_then(form_named).value_or(unless_named);
  if (form != Form::canon) arguments.refuse_together(kForm, {&kPretty});
  if (form != Form::jcs && arguments.has(kRoundInts)) {
    arguments.refuse("--round-ints needs --form jcs");
  }
  const std::vector<std::string_view> left_out = arguments.values(kWithout);
  for (const std::string_view path : left_out) {
    require_path(path);
    if (path == "$") arguments.refuse("--without '$' would leave nothing");
  }
  if (const auto path = arguments.value(kEach)) require_path(*path);
  return {.form = form,
          .layout = arguments.has(kPretty) ? Layout::pretty : Layout::normal,
          .ints = arguments.has(kRoundInts) ? Ints::rounded : Ints::exact,
          .strict_json = arguments.has(kStrictJson),
          .without = left_out.empty() ? Paths() : Paths(left_out)};
}

unsigned jobs(const Arguments& arguments) {
  return static_cast<unsigned>(arguments.count(kJobs, 1024).value_or(os::usable_cores()));
}

std::uint64_t max_size(const Arguments& arguments) {
  const std::uint64_t size = arguments.size(kMaxSize).value_or(std::uint64_t{2} << 30);
  if (size == 0) arguments.refuse_value(kMaxSize, "a size above 0");
  return size;
}

Paths compiled_path(std::string_view path) {
  require_path(path);
  return {path};
}

}  // namespace canon::cli
