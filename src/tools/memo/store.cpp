#include "tools/memo/store.hpp"

#include <unordered_set>

#include "tools/common/host.hpp"
#include "tools/memo/parallel.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/tree.hpp"

namespace canon::memo {
namespace {

Tree describe(const Output& output, FileHashes& hashes) {
  if (const std::optional<std::string> obstacle = output.obstacle()) {
    throw Failure("the command made " + *obstacle + " a link or not a folder");
  }
  Tree tree = scan_tree(output.path);
  if (tree.empty()) throw Failure("output " + output.path + " is missing");
  in_parallel(tree.size(), [&](std::size_t i) {
    Node& node = tree[i];
    const std::string path = join(output.path, node.path.text);
    if (node.kind == Node::Kind::special) throw Failure("output " + path + " is a special file");
    if (node.kind == Node::Kind::file) node.content = hashes.of(path, node.stamp);
  });
  return tree;
}

void add_contents(const Cache& cache, const Output& output, const Tree& tree) {
  std::vector<const Node*> distinct;
  std::unordered_set<Digest> seen;
  for (const Node& node : tree) {
    if (node.has_content() && seen.insert(node.content).second) distinct.push_back(&node);
  }
  in_parallel(distinct.size(), [&](std::size_t i) {
    const Node& node = *distinct[i];
    if (cache.holds(node.content)) return;
    if (node.kind == Node::Kind::file) {
      cache.add_content(node.content, os::open_regular(join(output.path, node.path.text)));
    } else {
      cache.write(Shelf::contents, node.content, as_bytes(node.note()));
    }
  });
}

}  // namespace

void store(const Job& job, const Key& key, const LogRecorder& log, std::chrono::nanoseconds took,
           FileHashes& hashes) {
  StoredRun run{hash_of(key), job.identity(), {job.label()}, os::now(), took.count(), {}, {}};
  for (const Output& output : job.outputs) run.outputs.push_back(describe(output, hashes));
  const Cache& cache = job.cache;
  cache.make_shelves();
  run.log = log.store();
  for (std::size_t i = 0; i < job.outputs.size(); ++i) {
    add_contents(cache, job.outputs[i], run.outputs[i]);
  }
  cache.write(Shelf::jobs, run.job, seal(key));
  cache.write(Shelf::runs, run.key, seal(run));
}

}  // namespace canon::memo
