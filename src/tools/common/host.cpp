#include "tools/common/host.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <clocale>
#include <cstdlib>
#include <ctime>

#include "tools/common/error.hpp"

namespace canon::os {

std::string platform() {
  utsname names{};
  must("uname", [&] { return ::uname(&names); });
  return std::string(names.sysname) + ' ' + names.machine;
}

std::optional<std::string> variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

std::optional<std::string> home_folder() {
  if (auto home = variable("HOME"); home && !home->empty()) return home;
  const passwd* const user = ::getpwuid(::getuid());
  return user == nullptr ? std::nullopt : std::optional<std::string>(user->pw_dir);
}

std::string working_folder() {
  char path[PATH_MAX];
  if (::getcwd(path, sizeof path) == nullptr) fail("the working folder");
  return path;
}

void enter_folder(const std::string& path) {
  must(path, [&] { return ::chdir(path.c_str()); });
}

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const std::string folders = variable("PATH").value_or("/bin:/usr/bin") + ':';
  for (std::size_t start = 0, end = 0; start < folders.size(); start = end + 1) {
    end = folders.find(':', start);
    std::string path = end == start ? "." : folders.substr(start, end - start);
    path.append("/").append(name);
    struct stat raw;
    if (::stat(path.c_str(), &raw) == 0 && S_ISREG(raw.st_mode) &&
        ::access(path.c_str(), X_OK) == 0) {
      return path;
    }
  }
  return std::nullopt;
}

bool matches(const std::string& pattern, const std::string& name) {
  if (::fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return true;
  if (std::all_of(name.begin(), name.end(), [](unsigned char byte) { return byte < 0x80; })) {
    return false;
  }
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = ::uselocale(utf8);
  const bool matched = ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  ::uselocale(before);
  return matched;
}

std::int64_t now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string format_time(std::int64_t time, const char* format) {
  const std::time_t seconds = time / 1'000'000'000;
  std::tm parts{};
  ::localtime_r(&seconds, &parts);
  char text[64];
  return {text, std::strftime(text, sizeof text, format, &parts)};
}

void fill_standard_streams() {
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (::fcntl(stream, F_GETFD) == -1)
      must("/dev/null", [] { return ::open("/dev/null", O_RDONLY); });
  }
}

}  // namespace canon::os
