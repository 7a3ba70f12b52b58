#include "tools/memo/aside.hpp"

#include <system_error>

#include "tools/common/read.hpp"
#include "tools/memo/output_lock.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/recovery.hpp"
#include "tools/memo/tree.hpp"

namespace canon::memo {
namespace {

constexpr unsigned kOwnerMayAll = 0700;

std::string aside_root(const std::string& state) { return join(state, "aside"); }

// Makes `to` appear whole, by way of `partial` beside it if `from` cannot simply be renamed.
// Returns whether `from` is still there.
bool move_or_copy(const std::string& from, const std::string& to, const std::string& partial) {
  if (os::try_rename(from, to)) return false;
  try {
    if (os::duplicate(from, partial)) os::sync_file_system(tidy(parent_of(partial)));
    os::rename(partial, to);
  } catch (const std::system_error&) {
    os::remove_tree(partial);
    throw;
  }
  return true;
}

}  // namespace

Aside::Aside(const Job& job, const Output& output)
    : job_(job),
      output_(output),
      folder_(join(aside_root(job.state), sha256(output.place).hex())),
      waiting_(join(folder_, "waiting")),
      spent_(join(folder_, "spent")) {}

void Aside::take() const {
  const std::string& path = output_.path;
  const Tree tree = scan_tree(path, {}, Purpose::removal);
  if (tree.empty()) return;
  try {
    os::make_folders(folder_, kOwnerMayAll);
    os::create_file(join(folder_, "origin"), 0600).write(output_.place);
    if (move_or_copy(path, waiting_, join(folder_, "partial"))) {
      // An overlay file system cannot rename the folders of its lower layers at all.
      os::remove_tree(os::try_rename(path, output_.spare()) ? output_.spare() : path);
    }
  } catch (const std::system_error& failure) {
    throw Failure("cannot set the old " + path + " aside: " + failure.what());
  }
  if (!tree[0].is_folder()) return;
  // What the command writes into a private folder must stay private.
  os::make_folder(path, kOwnerMayAll);
  os::set_mode(path, tree[0].mode | kOwnerMayAll);
}

void Aside::merge(const std::string& from, const std::string& to) const {
  const std::optional<os::Facts> written = os::look_at(to);
  if (!written) {
    move_or_copy(from, to, output_.spare());
    return;
  }
  const os::Facts old = os::look_at(from).value();
  if (written->type != os::FileType::folder || old.type != os::FileType::folder) return;
  os::set_mode(from, old.mode | kOwnerMayAll);
  os::set_mode(to, written->mode | kOwnerMayAll);
  for (const os::Listed& entry : os::list_folder(from)) {
    merge(join(from, entry.name), join(to, entry.name));
  }
  // The output's own folder was made by take(), not by the command.
  os::set_mode(to, to == output_.path ? old.mode : written->mode);
}

void Aside::put_back() const {
  if (!os::look_at(waiting_)) return;
  if (!output_.obstacle()) {
    try {
      os::make_folders(tidy(parent_of(output_.path)));
      if (os::is_folder(waiting_)) os::remove_empty_folder(output_.path);
      merge(waiting_, output_.path);
    } catch (const std::system_error& failure) {
      throw Failure("cannot put the old " + output_.path +
                    " back, so it waits for the next run in " + waiting_ + ": " + failure.what());
    }
  }
  let_go();
}

void Aside::let_go() const {
  if (os::look_at(waiting_)) os::rename(waiting_, spent_);
}

void Aside::clear(FileHashes& hashes) const {
  if (os::look_at(waiting_)) return;
  discard(job_, hashes, output_, spent_);
  os::remove_tree(folder_);
}

void Aside::finish_earlier_run(FileHashes& hashes) const {
  os::remove_tree(output_.spare());
  discard(job_, hashes, output_, output_.outgoing());
  put_back();
  clear(hashes);
}

void recover_abandoned_asides(const std::string& state, std::int64_t time) {
  if (!os::is_folder(aside_root(state))) return;
  for (const os::Listed& entry : os::list_folder(aside_root(state))) {
    const std::string folder = join(aside_root(state), entry.name);
    const std::optional<os::Facts> origin = os::look_at(join(folder, "origin"));
    if (!origin || origin->stamp.modified >= time) continue;
    const std::string place(os::read_file(join(folder, "origin")).view());
    OutputLock lock(state, {place});
    if (sha256(place).hex() != entry.name || !lock.try_lock() || !os::look_at(folder)) continue;
    const std::string recovery = make_recovery_folder(state);
    os::rename(folder, join(recovery, name_of(place)));
    std::string message = "moved what a killed run set aside from " + place;
    say(message.append(" to the recovery folder ").append(recovery));
  }
}

}  // namespace canon::memo
