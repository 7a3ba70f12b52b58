#include "tools/conform/capture.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <system_error>
#include <thread>

namespace canon::os {
namespace {

using namespace std::chrono_literals;
using Outcome = Capture::Outcome;

constexpr CaptureLimits kAmple{60s, 16 << 20};

Capture shell(const std::string& script, CaptureLimits limits = kAmple) {
  return capture({"sh", "-c", script}, "", limits);
}

bool is_gone(const std::string& pid) { return ::kill(std::stoi(pid), 0) == -1 && errno == ESRCH; }

TEST(Capture, GivesBothStreamsAndTheExitCode) {
  const Capture result = shell("echo out; echo err >&2; exit 3");
  EXPECT_EQ(result.outcome, Outcome::ended);
  EXPECT_EQ(result.output, "out\n");
  EXPECT_EQ(result.error, "err\n");
  EXPECT_EQ(result.ending.code, 3);
  EXPECT_EQ(result.ending.signal, 0);
}

TEST(Capture, NamesTheSignal) { EXPECT_EQ(shell("kill -TERM $$").ending.signal, SIGTERM); }

TEST(Capture, UsesNoShell) { EXPECT_EQ(capture({"echo", "$0 *"}, "", kAmple).output, "$0 *\n"); }

TEST(Capture, ThrowsForAMissingProgram) {
  EXPECT_THROW(capture({"./no such program"}, "", kAmple), std::system_error);
}

TEST(Capture, InputNeedNotBeRead) {
  EXPECT_EQ(capture({"true"}, std::string(1 << 20, 'x'), kAmple).ending.code, 0);
}

TEST(Capture, StopsJustPastTheOutputLimit) {
  EXPECT_EQ(shell("printf 12345", {60s, 5}).outcome, Outcome::ended);
  EXPECT_EQ(shell("printf 123456", {60s, 5}).outcome, Outcome::too_much_output);
  EXPECT_EQ(shell("yes >&2", {60s, 100'000}).error.size(), 100'000U);
}

TEST(Capture, TimesOut) { EXPECT_EQ(shell("sleep 600", {50ms, 9}).outcome, Outcome::timed_out); }

TEST(Capture, LeavesNoDescendantEvenInAnotherSession) {
  const Capture result = shell("echo $(setsid sh -c 'sleep 600 >&2 & echo $!')");
  EXPECT_EQ(result.outcome, Outcome::ended);
  EXPECT_TRUE(is_gone(result.output));
}

TEST(Capture, ThreadsKeepTheirStreamsApart) {
  std::vector<std::jthread> threads;
  for (char letter = 'a'; letter < 'i'; ++letter) {
    threads.emplace_back([letter] {
      const std::string input(300'000, letter);
      for (int i = 0; i < 5; ++i) EXPECT_TRUE(capture({"cat"}, input, kAmple).output == input);
    });
  }
}

}  // namespace
}  // namespace canon::os
