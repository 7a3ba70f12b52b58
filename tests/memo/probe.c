// Touches files in the ways that a shell cannot. The first argument chooses the way.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <linux/openat2.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int copy(int from, int to) {
  char text[64];
  const ssize_t size = read(from, text, sizeof text);
  return size < 0 || write(to, text, (size_t)size) != size;
}

static int plain(void) { return copy(open("sub/in", O_RDONLY), creat("sub/out", 0644)); }

static void* in_thread(void* result) {
  *(int*)result = plain();
  return nullptr;
}

static int thread(void) {
  pthread_t other;
  int result = 1;
  pthread_create(&other, nullptr, in_thread, &result);
  pthread_join(other, nullptr);
  return result;
}

static int with_vfork(void) {
  if (vfork() == 0) {  // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    execl("/proc/self/exe", "probe", "plain", nullptr);
    _exit(1);
  }
  int status = 1;
  wait(&status);
  return status != 0;
}

static int with_fchdir(void) {
  return fchdir(open("sub", O_PATH)) || copy(open("in", O_RDONLY), creat("../sub/out", 0644));
}

static int relative(void) {
  const int folder = open("sub", O_RDONLY);
  struct open_how how = {.flags = O_RDONLY};
  return chdir("/") || copy((int)syscall(SYS_openat2, folder, "in", &how, sizeof how),
                            openat(folder, "out", O_WRONLY | O_CREAT | O_TRUNC, 0644));
}

static int renamed_folder(void) {
  const int folder = open("sub", O_RDONLY);
  return rename("sub", "moved") || copy(openat(folder, "in", O_RDONLY), creat("moved/out", 0644)) ||
         rename("moved", "sub");
}

static int nameless(void) {
  const int file = open("sub", O_TMPFILE | O_WRONLY, 0644);
  unlink("sub/out");
  return dup2(file, 9) < 0 || copy(open("sub/in", O_RDONLY), file) ||
         linkat(AT_FDCWD, "/proc/self/fd/9", AT_FDCWD, "sub/out", AT_SYMLINK_FOLLOW);
}

static int mapped(void) {
  const int file = open("sub/out", O_RDWR | O_CREAT | O_TRUNC, 0644);
  return ftruncate(file, 8) ||
         read(open("sub/in", O_RDONLY), mmap(nullptr, 8, PROT_WRITE, MAP_SHARED, file, 0), 8) < 0;
}

static void ignore(int) {}

// No call on a file may fail for a signal, though the handler does not ask for restarts.
static int signals(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, nullptr);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, nullptr);
  struct stat facts;
  for (int i = 0; i < 5000; ++i) {
    if (stat("sub/in", &facts) != 0) return 1;
  }
  // But a call that waits must.
  if (mkfifo("pipe", 0600) || open("pipe", O_RDONLY) >= 0 || errno != EINTR) return 2;
  return unlink("pipe") || plain();
}

static int ring(void) {
  syscall(SYS_io_uring_setup, 256, &(struct io_uring_params){});
  return plain();
}

static int unknown(void) {
  syscall(900);
  return plain();
}

static int debugger(void) {
  if (fork() == 0) _exit(ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0);
  int status = 1;
  wait(&status);
  return status != 0 || plain();
}

int main(int count, char** words) {
  static const struct {
    const char* name;
    int (*run)(void);
  } ways[] = {{"plain", plain},        {"thread", thread},     {"vfork", with_vfork},
              {"fchdir", with_fchdir}, {"relative", relative}, {"renamed", renamed_folder},
              {"nameless", nameless},  {"mapped", mapped},     {"signals", signals},
              {"ring", ring},          {"unknown", unknown},   {"debugger", debugger}};
  for (size_t i = 0; count > 1 && i < sizeof ways / sizeof *ways; ++i) {
    if (strcmp(words[1], ways[i].name) == 0) return ways[i].run();
  }
  return 64;
}
