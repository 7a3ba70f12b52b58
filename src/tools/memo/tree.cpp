#include "tools/memo/tree.hpp"

#include <algorithm>

#include "tools/memo/content.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {
namespace {

constexpr unsigned kOwnerMayList = 0500;

void scan(const std::string& root, const std::string& path, Purpose purpose, Tree& tree) {
  const std::string full = join(root, path);
  const std::optional<os::Facts> facts = os::look_at(full);
  if (!facts) return;
  Node node;
  node.path = {path};
  node.mode = facts->mode;
  node.stamp = facts->stamp;
  std::vector<os::Listed> listing;
  switch (facts->type) {
    case os::FileType::file: node.size = facts->stamp.size; break;
    case os::FileType::link:
      node.kind = Node::Kind::link;
      node.target = {os::read_link(full)};
      break;
    case os::FileType::folder:
      if (os::is_mount_point(full)) {
        throw Failure(full + " is a mount point, which cannot be part of an output");
      }
      if (purpose == Purpose::removal && (node.mode & kOwnerMayList) != kOwnerMayList) {
        os::set_mode(full, node.mode | kOwnerMayList);
      }
      listing = os::list_folder(full);
      if (purpose == Purpose::removal && !listing.empty()) require_changeable(full);
      node.kind = listing.empty() ? Node::Kind::empty_folder : Node::Kind::folder;
      break;
    default: node.kind = Node::Kind::special;
  }
  if (node.kind != Node::Kind::file && node.has_content()) node.content = sha256(node.note());
  tree.push_back(std::move(node));
  for (const os::Listed& entry : listing) scan(root, join(path, entry.name), purpose, tree);
}

}  // namespace

Tree scan_tree(const std::string& root, const std::string& start, Purpose purpose) {
  Tree tree;
  scan(root, start, purpose, tree);
  return tree;
}

void require_changeable(const std::string& folder) {
  if (!os::can_change(folder))
    throw Failure(folder + " belongs to another user, so what it holds cannot be replaced");
}

std::size_t count_files(const Tree& tree) {
  return std::count_if(tree.begin(), tree.end(),
                       [](const Node& node) { return !node.is_folder(); });
}

}  // namespace canon::memo
