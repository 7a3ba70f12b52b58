#include "tools/memo/recovery.hpp"

#include <system_error>

#include "tools/common/files.hpp"
#include "tools/common/host.hpp"
#include "tools/common/read.hpp"

namespace canon::memo {
namespace {

constexpr const char* kFolderName = "%Y-%m-%d_%H%M%S_";
constexpr const char* kFolderPattern = "[0-9][0-9][0-9][0-9]-[01]?-[0-3]?_[0-9]*_[0-9]*";

std::string make_recovery_folder(const std::string& state) {
  const std::string root = join(state, "recovery");
  os::make_folders(root, os::kPrivateFolder);
  const std::string stem = join(root, os::format_time(os::now(), kFolderName));
  for (int number = 1;; ++number) {
    std::string folder = stem + std::to_string(number);
    if (os::make_folder(folder, os::kPrivateFolder)) return folder;
  }
}

// Moves `from` to the output if that has nothing to lose, and otherwise to the recovery folder.
void put_back(const Job& job, const std::string& from, const std::string& output) {
  if (!os::look_at(from)) return;
  const bool is_free = !os::look_at(output) || (os::is_folder(from) && os::is_folder(output) &&
                                                os::list_folder(output).empty());
  if (is_free && os::is_folder(std::string(parent_of(output))) && os::try_rename(from, output))
    return;
  recover(job.state, from, job.shown(output));
}

std::vector<os::Listed> list_if_there(const std::string& folder) {
  return os::is_folder(folder) ? os::list_folder(folder) : std::vector<os::Listed>();
}

}  // namespace

void recover(const std::string& state, const std::string& path, const std::string& name) {
  std::string folder;
  try {
    folder = make_recovery_folder(state);
    const std::string copy = join(folder, name);
    os::make_folders(std::string(parent_of(copy)), os::kPrivateFolder);
    if (os::duplicate(path, copy)) os::sync_file_system(folder);
  } catch (const std::system_error& failure) {
    if (!folder.empty()) os::remove_tree(folder);
    throw Failure(std::format("cannot move {} to the recovery folder, so it stays in {}: {}", name,
                              path, failure.what()));
  }
  say(std::format("moved {} to the recovery folder {}", name, folder));
  os::remove_tree(path);
}

void finish_killed_run(const Job& job) {
  os::remove_tree(job.staging_folder());
  for (const std::string& output : job.owned) {
    put_back(job, work_path(output, ".old"), output);
    // These are left by 0.1.0.
    os::remove_tree(work_path(output, ".new"));
    const std::string aside = join(job.state, "aside/" + sha256(output).hex());
    if (!os::is_folder(aside)) continue;
    put_back(job, join(aside, "waiting"), output);
    if (os::look_at(join(aside, "spent")))
      recover(job.state, join(aside, "spent"), job.shown(output));
    os::remove_tree(aside);
  }
}

std::size_t expire_recovered(const std::string& state, std::int64_t time) {
  const auto is_old = [&](const std::string& path) {
    const std::optional<os::Facts> facts = os::look_at(path);
    return facts && facts->stamp.modified < time;
  };
  for (const os::Listed& entry : list_if_there(join(state, "aside"))) {
    const std::string folder = join(state, "aside/" + entry.name);
    if (!is_old(join(folder, "origin"))) continue;
    const std::string output(os::read_file(join(folder, "origin")).view());
    if (sha256(output).hex() != entry.name) continue;
    PathLock lock(state, {output});
    if (lock.try_lock() && os::look_at(folder))
      recover(state, folder, std::string(name_of(output)));
  }
  std::size_t count = 0;
  for (const auto& [name, type] : list_if_there(join(state, "recovery"))) {
    const std::string folder = join(state, "recovery/" + name);
    if (type == os::FileType::folder && is_old(folder) && os::matches(kFolderPattern, name)) {
      os::remove_tree(folder);
      ++count;
    }
  }
  return count;
}

}  // namespace canon::memo
