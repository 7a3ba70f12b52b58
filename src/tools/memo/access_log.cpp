#include "tools/memo/access_log.hpp"

#include <ranges>

#include "tools/common/host.hpp"

namespace canon::memo {

AccessLog::AccessLog(const Job& job, FileHashes& hashes)
    : job_(job),
      hashes_(hashes),
      temporary_folder_(os::resolve(job.folder, os::variable("TMPDIR").value_or("/tmp"))) {
  // docs/memo.md lists these.
  zones_ = {{"/proc", Zone::ignored},
            {"/sys", Zone::ignored},
            {"/dev", Zone::ignored},
            {"/dev/shm", Zone::tracked},
            {user_folder("XDG_CACHE_HOME", ".cache"), Zone::tool_cache}};
  const auto ignore = [&](const std::string& folder, std::initializer_list<const char*> names) {
    for (const char* name : names) zones_.emplace_back(join(folder, name), Zone::ignored);
  };
  ignore("/run", {"nscd", "systemd/userdb"});
  ignore(user_folder("npm_config_cache", ".npm"), {"_logs", "_cacache", "_update-notifier*"});
  ignore(user_folder("CARGO_HOME", ".cargo"), {".global-cache*", ".package-cache*"});
  ignore(user_folder("CCACHE_DIR", ".ccache"), {""});
  for (const std::string& folder : std::set<std::string>{temporary_folder_, "/tmp"}) {
    ignore(folder,
           {"node-compile-cache", "v8-compile-cache*", "jest_*", "pytest-of-*", "hsperfdata_*"});
  }
  root_.path = "/";
  root_.in_project = job.folder == "/";
  root_.before = look_at("/");
  project_ = &at(job.folder);
}

Zone AccessLog::zone_of(const Node& node) const {
  const std::string& path = node.path;
  if (job_.belongs_to_memo(path)) return Zone::ignored;
  const bool kernel = path == "/proc" || path == "/sys" || path == "/dev";
  if (!kernel && (within(job_.folder, path) || job_.owns(path))) return Zone::tracked;
  if (!kernel && node.in_project) return node.parent->zone;
  for (const auto& [pattern, zone] : zones_) {
    const std::string_view stem(pattern.data(), pattern.size() - pattern.ends_with('*'));
    const bool extends_name = stem.size() < pattern.size() && path.starts_with(stem) &&
                              !std::string_view(path).substr(stem.size()).contains('/');
    if (extends_name || path == stem) return zone;
  }
  return name_of(path) == "__pycache__" ? std::max(Zone::tool_cache, node.parent->zone)
                                        : node.parent->zone;
}

Node& AccessLog::child(Node& parent, std::string_view name, bool* is_new) {
  const auto found = parent.children.find(name);
  if (is_new != nullptr) *is_new = found == parent.children.end();
  if (found != parent.children.end()) return *found->second;
  Node& node = *parent.children.emplace(name, std::make_unique<Node>()).first->second;
  node.path = join(parent.path, name);
  node.parent = &parent;
  node.in_project = parent.in_project || node.path == job_.folder;
  node.zone = zone_of(node);
  if (node.zone == Zone::ignored) return node;
  if (may_hold_entries(parent.before.state) || parent.zone == Zone::ignored) {
    node.before = hashes_.observe(node.path);
  } else if (is_new != nullptr) {
    *is_new = false;  // it cannot have been there before, but nobody has looked
  }
  return node;
}

Node& AccessLog::at(std::string_view path) {
  Node* node = &root_;
  for (const auto name : std::views::split(path, '/')) {
    if (!name.empty()) node = &child(*node, std::string_view(name));
  }
  return *node;
}

Node& AccessLog::resolve(const Caller& caller, Node& base, std::string_view path,
                         bool follow_last) {
  caller_ = caller.thread;
  ended_in_link_ = false;
  Node* node = &base;
  bool from_project = base.in_project || base.reached_from_project;
  bool from_root = !base.in_project && (base.reached_from_root || !from_project);
  bool is_new = false;
  std::string rest;  // holds `path` once a link has been spliced in
  for (int links = 0; !path.empty();) {
    if (path.starts_with('/')) {
      node = &root_;
      from_project = root_.in_project;
      from_root = !from_project;
    }
    const std::string_view name = path.substr(0, path.find('/'));
    const bool last = name.size() == path.size();
    path.remove_prefix(std::min(path.find_first_not_of('/', name.size()), path.size()));
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      if (!node->written() && node->before.state.kind != Kind::folder) node->read = true;
      if (node->parent != nullptr) node = node->parent;
    } else if (node->path == "/proc" && (name == "self" || name == "thread-self")) {
      node = &child(*node, std::to_string(caller.thread));
    } else {
      node = &child(*node, name, &is_new);
      // A path that leaves the project and comes back depends on the project's name.
      bound_ |= node == project_ && from_project;
    }
    if (node->in_project) std::tie(from_project, from_root) = std::pair(true, false);
    node->reached_from_project |= from_project;
    node->reached_from_root |= from_root;
    if (last && !follow_last) break;

    const bool may_differ = node->written() || node->zone == Zone::ignored;
    const std::string target = may_differ ? look_at(node->path).target : node->before.target;
    if (target.empty() || ++links > os::kMostLinks) continue;
    if (within(node->path, "/proc") && name_of(node->parent->path) == "fd") {
      caller.on_descriptor(node->path);
    }
    read(*node);
    ended_in_link_ |= last;
    path = rest = last ? target : std::format("{}/{}", target, path);
    node = node->parent;
  }
  // Someone may have changed it since it was first seen, and may change it back before the end.
  if (!is_new && !node->written() && node->zone != Zone::ignored && node->children.empty()) {
    require_unchanged(*node, look_at(node->path));
  }
  return *node;
}

void AccessLog::refuse_change_to(const Node& node) const {
  throw NotCacheable(
      std::format("input {} changed during the run; run it again once nothing else "
                  "writes there",
                  job_.shown(node.path)));
}

void AccessLog::require_unchanged(const Node& node, const Observation& now) const {
  const Kind kind = node.before.state.kind;
  os::Stamp stamp = node.before.facts.stamp;
  if (relinked_.contains({stamp.device, stamp.inode})) stamp.changed = now.facts.stamp.changed;
  const bool has_content = kind == Kind::file || kind == Kind::link;
  if (now.state.kind != kind || (has_content && now.facts.stamp != stamp)) refuse_change_to(node);
}

// A call that would have replaced the file may have failed.
bool AccessLog::is_original(const Node& node) const {
  if (!node.written()) return true;
  if (node.before.state.kind != Kind::file && node.before.state.kind != Kind::link) return false;
  const os::Stamp& before = node.before.facts.stamp;
  const os::Stamp now = look_at(node.path).facts.stamp;
  return now.same_file(before) && now.modified == before.modified && now.size == before.size;
}

void AccessLog::look(Node& node, const std::function<Look()>& kind_of_look) {
  if (node.look == Look::decisive || node.written() || !node.in_project) return;
  Look kind = kind_of_look();
  // cp refuses to write through a broken link.
  if (kind == Look::before_writing_file && ended_in_link_) kind = Look::decisive;
  if (kind == Look::before_writing_file && node.copier == 0) node.copier = caller_;
  node.look = std::max(node.look, kind);
}

void AccessLog::read(Node& node) { node.read = node.read || is_original(node); }

void AccessLog::write(Node& node, bool in_place) {
  if (!in_place) relink(node);
  node.last_write = ++time_;
  if (node.written()) return;
  // What cp looked at and did not write was a source, or decided where the copy went.
  if (node.copier != 0 && node.copier != caller_) node.look = Look::decisive;
  node.first_write = time_;
  node.in_place = in_place;
}

void AccessLog::relink(const Node& node) {
  const os::Stamp& stamp = node.before.facts.stamp;
  if (node.before.state.kind != Kind::absent) relinked_.emplace(stamp.device, stamp.inode);
}

// Takes what the command itself has done out of what the folder holds now.
void AccessLog::record_entries(Node& folder) {
  const Observation now = look_at(folder.path);
  if (now.state.kind != Kind::folder) return;
  std::vector<os::Listed> entries = os::list_folder(folder.path);
  std::erase_if(entries, [&](const os::Listed& entry) {
    const auto known = folder.children.find(entry.name);
    return (known != folder.children.end() && known->second->written()) ||
           job_.belongs_to_memo(join(folder.path, entry.name));
  });
  for (const auto& [name, node] : folder.children) {
    if (node->written() && node->before.state.kind != Kind::absent) {
      entries.push_back({name, node->before.facts.type});
    }
  }
  std::ranges::sort(entries, {}, &os::Listed::name);
  if (folder.before.state.kind != Kind::folder) folder.entries = "";
  std::string text = join_entries(entries);
  if (folder.entries && folder.entries != text) refuse_change_to(folder);
  folder.entries = std::move(text);
  folder.listed_stamp = now.facts.stamp;
}

void AccessLog::list(Node& node, const std::function<Look()>& kind_of_look) {
  const bool is_shared_scratch = node.path == temporary_folder_ || node.path == "/tmp";
  if (node.zone == Zone::ignored || (is_shared_scratch && !node.in_project)) return;
  if (node.first_decisive_listing == 0 && node.in_project && kind_of_look() == Look::decisive) {
    node.first_decisive_listing = ++time_;
  }
  if (!node.entries || look_at(node.path).facts.stamp != node.listed_stamp) record_entries(node);
}

void AccessLog::move(Node& from, Node& to) {
  if (from.zone == Zone::ignored && to.zone == Zone::ignored) return;
  const auto unconcerned = [] { return Look::none; };
  // A move of a folder into itself fails.
  if (os::is_folder(from.path) && !within(to.path, from.path)) {
    list(from, unconcerned);
    list(to, unconcerned);
    for (const os::Listed& entry : os::list_folder(from.path)) {
      move(child(from, entry.name), child(to, entry.name));
    }
  }
  read(from);
  write(from);
  write(to);
}

}  // namespace canon::memo
