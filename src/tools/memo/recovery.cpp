#include "tools/memo/recovery.hpp"

#include <algorithm>
#include <system_error>

#include "tools/common/host.hpp"
#include "tools/memo/parallel.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/tree.hpp"

namespace canon::memo {
namespace {

constexpr const char* kFolderName = "%Y-%m-%d_%H%M%S_";
constexpr const char* kFolderPattern = "[0-9][0-9][0-9][0-9]-[01]?-[0-3]?_[0-9]*_[0-9]*";

std::string recovery_root(const std::string& state) { return join(state, "recovery"); }

// Whether the output itself has the same thing, as when a command that was not cached wrote it
// anew.
bool is_in_place(const Node& node, const std::string& path, FileHashes& hashes) {
  const std::optional<os::Facts> facts = os::look_at(path);
  if (!facts) return false;
  switch (facts->type) {
    case os::FileType::folder: return node.is_folder();
    case os::FileType::link: return node.target.text == os::read_link(path);
    case os::FileType::file:
      return node.kind == Node::Kind::file && node.size == facts->stamp.size &&
             node.content == hashes.of(path, facts->stamp);
    default: return false;
  }
}

bool has_a_copy(const Job& job, FileHashes& hashes, const Output& output, const std::string& root,
                Node& node) {
  if (node.kind == Node::Kind::special) return false;
  if (node.kind == Node::Kind::folder || (node.is_folder() && node.path.text.empty())) return true;
  const std::string origin = join(output.path, node.path.text);
  try {
    if (node.kind == Node::Kind::file) {
      node.content = hashes.of(join(root, node.path.text), node.stamp, origin);
    }
    return job.cache.holds(node.content) ||
           (root != output.path && is_in_place(node, origin, hashes));
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

void rescue(const Job& job, FileHashes& hashes, const Output& output, const std::string& root,
            const std::set<std::string>& parts) {
  Tree nodes;
  for (const std::string& part : parts) {
    for (Node& node : scan_tree(root, part, Purpose::removal)) nodes.push_back(std::move(node));
  }
  std::vector<char> safe(nodes.size());
  in_parallel(nodes.size(),
              [&](std::size_t i) { safe[i] = has_a_copy(job, hashes, output, root, nodes[i]); });
  const std::size_t count = std::count(safe.begin(), safe.end(), false);
  if (count == 0) return;

  std::string folder;
  try {
    folder = make_recovery_folder(job.state);
    bool copied = false;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (safe[i]) continue;
      const std::string copy = join(folder, join(output.path, nodes[i].path.text));
      os::make_folders(std::string(parent_of(copy)), os::kPrivateFolder);
      copied |= os::duplicate(join(root, nodes[i].path.text), copy);
    }
    if (copied) os::sync_file_system(folder);
  } catch (const std::system_error& failure) {
    if (!folder.empty()) os::remove_tree(folder);
    throw Failure("cannot move files of " + output.path +
                  " to the recovery folder, so they stay in " + root + ": " + failure.what());
  }
  say("moved " + show_files(count) + " of " + output.path +
      " that the cache has no copy of to the recovery folder " + folder);
}

void discard(const Job& job, FileHashes& hashes, const Output& output, const std::string& root) {
  rescue(job, hashes, output, root, {""});
  os::remove_tree(root);
}

std::string make_recovery_folder(const std::string& state) {
  os::make_folders(recovery_root(state), os::kPrivateFolder);
  const std::string stem = join(recovery_root(state), os::format_time(os::now(), kFolderName));
  for (int number = 1;; ++number) {
    std::string folder = stem + std::to_string(number);
    if (os::make_folder(folder, os::kPrivateFolder)) return folder;
  }
}

std::size_t expire_recovery_folders(const std::string& state, std::int64_t time) {
  if (!os::is_folder(recovery_root(state))) return 0;
  std::size_t count = 0;
  for (const os::Listed& entry : os::list_folder(recovery_root(state))) {
    const std::string folder = join(recovery_root(state), entry.name);
    const std::optional<os::Facts> facts = os::look_at(folder);
    if (facts && facts->type == os::FileType::folder && facts->stamp.modified < time &&
        os::matches(kFolderPattern, entry.name)) {
      os::remove_tree(folder);
      ++count;
    }
  }
  return count;
}

}  // namespace canon::memo
