// From the log of a finished command to what its result depends on and holds.
#include <unistd.h>

#include <ranges>

#include "tools/memo/access_log.hpp"
#include "tools/memo/parallel.hpp"

namespace canon::memo {

class AccessLog::Summary {
 public:
  Summary(AccessLog& log, StoredRun& run) : log_(log), job_(log.job_), run_(run) {
    for (const std::string& output : job_.owned) add_owned(log.at(output));
    gather(log.root_, kNoParent);
    in_parallel(items_.size(), [&](std::size_t i) {
      log.hashes_.add_content(items_[i].node->path, items_[i].after);
    });
    // Children come first, since an owned folder is restored if anything in it is.
    for (Item& item : items_ | std::views::reverse) find_change(item);
    for (const Item& item : items_) record(item);

    std::ranges::sort(made_, {}, [](const Item* item) {
      // A folder's time moves with its entries, and would make the order a matter of chance.
      const bool is_folder = item->after.state.kind == Kind::folder;
      return std::pair(is_folder ? 0 : item->after.facts.stamp.changed, item->node->last_write);
    });
    for (const Item* item : made_) add_change(*item);
    std::ranges::sort(run.inputs, {}, &Input::path);
    std::ranges::sort(run.listings, {}, &Listing::path);
    std::ranges::sort(run.changes, {}, &Change::path);
  }

 private:
  static constexpr std::size_t kNoParent = SIZE_MAX;

  struct Item {
    Node* node;
    std::size_t parent;
    Observation after;
    bool changed = false;
    bool holds_change = false;
  };

  // What an output holds and the command did not write is an input.
  void add_owned(Node& node) {
    if (node.zone == Zone::ignored || !os::is_folder(node.path)) return;
    log_.record_entries(node);
    for (const auto& entry : os::list_folder(node.path)) add_owned(log_.child(node, entry.name));
  }

  void gather(Node& node, std::size_t parent) {
    const std::size_t index = items_.size();
    const bool reachable = parent == kNoParent || may_hold_entries(items_[parent].after.state);
    const bool counts =
        node.zone == Zone::tracked || (node.zone != Zone::ignored && !node.written());
    if (counts) items_.push_back({&node, parent, reachable ? look_at(node.path) : Observation()});
    for (const auto& child : node.children | std::views::values) {
      gather(*child, counts ? index : kNoParent);
    }
  }

  [[nodiscard]] bool may_change(const Node& node) const {
    return (node.in_project && &node != log_.project_) || job_.owns(node.path);
  }

  void find_change(Item& item) {
    Node& node = *item.node;
    const Observation& before = node.before;
    const Observation& after = item.after;
    const bool is_folder = after.state.kind == Kind::folder;
    if (!node.written()) {
      log_.require_unchanged(node, after);
      if (!is_folder && after.state != before.state) log_.refuse_change_to(node);
      item.changed = item.holds_change && job_.owns(node.path);
    } else if (is_folder && before.state == after.state) {
      item.changed = may_change(node);  // the command makes it if it is missing
    } else {
      item.changed = before.state != after.state || before.facts.stamp != after.facts.stamp;
    }
    if (item.changed) check_change(item);
    if (node.entries || (item.changed && before.state.kind != Kind::folder)) {
      log_.record_entries(node);
    }
    if (item.parent != kNoParent) items_[item.parent].holds_change |= item.changed;
  }

  void check_change(const Item& item) const {
    const Node& node = *item.node;
    const os::Facts& before = node.before.facts;
    const auto refuse = [&](std::string_view what) {
      throw NotCacheable(std::format("the command changed {}, {}", job_.shown(node.path), what));
    };
    // Name the outermost change.
    const bool is_in_new_folder = node.parent != nullptr && node.parent->written() &&
                                  node.parent->before.state.kind != Kind::folder;
    if (!may_change(node) && !is_in_new_folder) {
      refuse("outside the project; run bxm-memo in a folder that holds it");
    }
    if (item.after.state.kind == Kind::special) refuse("a pipe, socket or device; remove it");
    if (node.in_place && before.type == os::FileType::file && before.links > 1 &&
        node.before.state != item.after.state) {
      refuse("which has other hard links; remove it first");
    }
    if (item.after.state.kind != Kind::absent && item.after.facts.owner != ::geteuid() &&
        node.written() && item.after.state.kind != Kind::folder) {
      refuse("which another user owns; owners cannot be restored");
    }
  }

  // Whether it mattered to the command that the path was there, or was not, before it changed it.
  [[nodiscard]] bool presence_mattered(const Item& item) const {
    const Node& node = *item.node;
    // Writing into the link or folder that it leaves would go another way.
    const Kind left = item.after.state.kind;
    if (node.in_place && node.before.state.kind != left &&
        (left == Kind::link || left == Kind::folder))
      return true;
    if (job_.owns(node.path)) return false;
    const std::int64_t listed = node.parent->first_decisive_listing;
    if (listed != 0 && listed < node.first_write) return true;
    switch (left) {
      case Kind::absent: return node.look != Look::none;
      case Kind::folder: return node.look >= Look::before_writing_file;
      default: return node.look == Look::decisive;
    }
  }

  [[nodiscard]] std::optional<Input> input_of(const Item& item) const {
    const Node& node = *item.node;
    const State& before = node.before.state;
    Input input{{}, before.kind};
    if (item.changed && !node.read) {
      if (presence_mattered(item)) return input;
      if (!node.opened_or_created) return std::nullopt;
      if (item.after.facts.stamp.size == 0) input.kind = Kind::empty_or_absent;
      return input;
    }
    if (before.kind == Kind::absent && !item.changed) {
      const bool is_scratch = node.written() && !may_change(node);
      const bool is_implied = item.parent != kNoParent && !items_[item.parent].changed &&
                              node.parent->before.state.kind != Kind::folder;
      if (is_scratch || is_implied) return std::nullopt;
    }
    if (within(job_.folder, node.path)) return std::nullopt;
    if (before.kind == Kind::file || (node.entries && node.in_project && before.mode != 0)) {
      input.mode = before.mode;
    }
    if (before.kind == Kind::file || before.kind == Kind::link) input.content = before.content;
    return input;
  }

  void record(const Item& item) {
    const Node& node = *item.node;
    std::optional<Input> input = input_of(item);
    run_.bound |= input && input->content && node.before.names_project;
    const auto add_as = [&](const std::string& path) {
      if (node.entries) run_.listings.push_back({{path}, {*node.entries}, job_.owns(node.path)});
      if (input) run_.inputs.emplace_back(*input).path = {path};
    };
    const bool relative = node.in_project || (node.reached_from_project && !item.changed);
    if (relative) add_as(relative_to(job_.folder, node.path));
    if (!relative || (node.reached_from_root && !node.in_project)) add_as(node.path);
    if (item.changed) made_.push_back(&item);
  }

  void add_change(const Item& item) {
    const Node& node = *item.node;
    const Observation& after = item.after;
    run_.bound |= after.names_project || !node.in_project;
    run_.changes.push_back({.path = {job_.shown(node.path)},
                            .before = node.before.state,
                            .after = after.state,
                            .target = {after.target},
                            .size = after.state.kind == Kind::file ? after.facts.stamp.size : 0,
                            .order = std::ssize(run_.changes),
                            .in_place = node.in_place && after.state.kind == Kind::file});
  }

  AccessLog& log_;
  const Job& job_;
  StoredRun& run_;
  std::vector<Item> items_;  // each before its children
  std::vector<const Item*> made_;
};

void AccessLog::summarize(StoredRun& run) {
  run.bound |= bound_;
  const Summary summary(*this, run);
}

}  // namespace canon::memo
