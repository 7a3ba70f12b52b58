#include "tools/memo/snapshot.hpp"

#include <algorithm>
#include <set>

#include "tools/common/host.hpp"
#include "tools/memo/find_inputs.hpp"
#include "tools/memo/parallel.hpp"

namespace canon::memo {
namespace {

constexpr unsigned kOwnerMayRun = 0100;
constexpr unsigned kSomeoneMayRun = 0111;

os::Facts regular_file(os::Looker& looker, const std::string& path, const char* role) {
  const std::optional<os::Facts> facts = looker.look_through(path);
  if (!facts) throw Failure(role + path + " does not exist");
  if (facts->type != os::FileType::file) throw Failure(role + path + " is not a regular file");
  return *facts;
}

// The part of the key that no file has a say in.
Key describe(const Job& job) {
  const Options& options = job.options;
  Key key;
  for (const std::string& argument : options.command) key.arguments.push_back({argument});
  for (const std::string& name : std::set(options.variables.begin(), options.variables.end())) {
    key.variables.push_back({{name}, std::nullopt});
    if (const auto value = os::variable(name)) {
      key.variables.back().value = sha256(name + '=' + *value);
    }
  }
  for (const Output& output : job.outputs) key.outputs.push_back({output.path});
  key.platform = os::platform();
  key.salt = sha256(options.salt);
  if (options.inputs.empty()) key.folder = Name{job.folder};
  return key;
}

// Calls `compare(name, old, new)` for each name in two sorted lists, with null for an absent one.
template <class Item, class Compare>
void pair_up(const std::vector<Item>& before, const std::vector<Item>& now, Name Item::* name,
             Compare compare) {
  auto a = before.begin();
  auto b = now.begin();
  while (a != before.end() || b != now.end()) {
    const int order = a == before.end() ? 1
                      : b == now.end()  ? -1
                                        : ((*a).*name).text.compare(((*b).*name).text);
    const Item* const old_item = order <= 0 ? &*a++ : nullptr;
    const Item* const new_item = order >= 0 ? &*b++ : nullptr;
    compare(((order <= 0 ? old_item : new_item)->*name).text, old_item, new_item);
  }
}

const char* difference(const Input* before, const Input* now) {
  if (before == nullptr) return " was added";
  if (now == nullptr) return " was removed";
  if (before->content != now->content) return " changed";
  return before->kind != now->kind ? " changed its execute bit" : nullptr;
}

const char* difference(const Variable* before, const Variable* now) {
  if (before == nullptr) return " was added";
  if (now == nullptr) return " was removed";
  if (before->value == now->value) return nullptr;
  return !now->value ? " changed to unset" : before->value ? " changed" : " changed from unset";
}

}  // namespace

Snapshot Snapshot::take(const Job& job, const StandardInput& input, FileHashes& hashes,
                        Watch* watch) {
  FoundInputs found = find_inputs(job, watch);
  Snapshot snapshot{describe(job), {}, input.not_cached};
  if (found.pipe_argument) snapshot.not_cached = "argument " + *found.pipe_argument + " is a pipe";
  Key& key = snapshot.key;
  key.inputs = std::move(found.inputs);
  key.standard_input = input.content;

  const std::size_t count = key.inputs.size();
  std::vector<os::Stamp>& stamps = snapshot.stamps;
  stamps.resize(count + 2);
  in_batches(count, [&](std::size_t begin, std::size_t end) {
    os::Looker looker;
    for (std::size_t i = begin; i < end; ++i) {
      Input& file = key.inputs[i];
      if (file.kind == Input::Kind::empty_folder) continue;
      const os::Facts facts = regular_file(looker, file.path.text, "input ");
      if ((facts.mode & kOwnerMayRun) != 0) file.kind = Input::Kind::executable;
      stamps[i] = facts.stamp;
    }
  });
  // A second pass, so that the first need not wait for the remembered hashes to load.
  in_parallel(count, [&](std::size_t i) {
    Input& file = key.inputs[i];
    if (file.kind != Input::Kind::empty_folder) file.content = hashes.of(file.path.text, stamps[i]);
  });

  const std::string program = job.program();
  os::Looker looker;
  const os::Facts facts = regular_file(looker, program, "the program ");
  if ((facts.mode & kSomeoneMayRun) == 0)
    throw Failure("the program " + program + " is not executable");
  stamps[count] = facts.stamp;
  key.program = hashes.of(program, stamps[count]);
  if (input.file_start) {
    const os::Descriptor file = os::Descriptor::standard_input();
    stamps[count + 1] = os::facts_of(file).stamp;
    key.standard_input = sha256(file, {}, *input.file_start);
  }
  return snapshot;
}

std::chrono::nanoseconds Snapshot::time_to_settle() const {
  const std::int64_t now = os::now();
  std::chrono::nanoseconds longest{};
  for (const os::Stamp& stamp : stamps) {
    longest = std::max(longest, memo::time_to_settle(stamp, now));
  }
  return longest;
}

std::optional<std::string> Snapshot::change_in(const Snapshot& later) const {
  const std::vector<std::string> changes = differences(key, later.key);
  if (!changes.empty()) return changes[0];
  const std::size_t at =
      std::mismatch(stamps.begin(), stamps.end(), later.stamps.begin()).first - stamps.begin();
  if (at == stamps.size()) return std::nullopt;
  if (at < key.inputs.size()) return "input " + key.inputs[at].path.text + " changed";
  return at == key.inputs.size() ? "the program changed" : "standard input changed";
}

std::vector<std::string> differences(const Key& before, const Key& now) {
  std::vector<std::string> found;
  const auto note = [&](bool differs, const char* what) {
    if (differs) found.emplace_back(what);
  };
  const auto note_each = [&](const char* role) {
    return [&found, role](const std::string& name, const auto* a, const auto* b) {
      if (const char* how = difference(a, b)) found.push_back(role + name + how);
    };
  };
  pair_up(before.inputs, now.inputs, &Input::path, note_each("input "));
  note(before.arguments != now.arguments, "the arguments changed");
  note(before.program != now.program, "the program changed");
  pair_up(before.variables, now.variables, &Variable::name, note_each("environment variable "));
  note(before.standard_input != now.standard_input, "standard input changed");
  note(before.outputs != now.outputs, "the output paths changed");
  note(before.platform != now.platform, "the platform changed");
  note(before.salt != now.salt, "the salt changed");
  note(before.folder != now.folder && before.folder && now.folder, "the working folder changed");
  note(before.folder != now.folder && found.empty(), "the use of -i changed");
  return found;
}

}  // namespace canon::memo
