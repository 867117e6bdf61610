// Usage: limiter-tests [--simulated FOLDER] [WORD]
// Runs the tests whose names contain the word. With the folder of the simulated GPUs it runs them
// in every build. Without, it runs those that hold on the machine's own driver.
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

enum { MOST_TESTS = 512, SIDE_BY_SIDE = 12, SECONDS_ALLOWED = 120 };

struct test {
  const char *name, *variant;
  enum scope scope;
  void (*run)(void);
};

struct run {
  pid_t pid;
  const struct test *test;
  const char *build;
  char folder[64];
};

const char *variant;

static struct test tests[MOST_TESTS], *tests_end = tests;
static struct run runs[SIDE_BY_SIDE];
static char simulation[PATH_MAX], home[PATH_MAX];
static int running, passed, failed;

void add_test(const char *name, const char *its_variant, enum scope scope, void (*run)(void)) {
  CHECK(tests_end < tests + MOST_TESTS);
  *tests_end++ = (struct test){name, its_variant, scope, run};
}

static int run_here(const char *name, const char *its_variant) {
  const struct test *test = tests;
  while (strcmp(test->name, name) != 0) {
    CHECK(++test < tests_end);
  }
  variant = its_variant;
  alarm(SECONDS_ALLOWED);
  test->run();
  return 0;
}

static char *joined(const char *start, const char *end) {
  char *text;
  CHECK(asprintf(&text, "%s%s", start, end) >= 0);
  return text;
}

static _Noreturn void become(const struct run *run) {
  setpgid(0, 0);
  int log = open(joined(run->folder, "/log"), O_WRONLY | O_CREAT | O_APPEND, 0644);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  char *build = joined(home, run->build), *limiter = joined(build, "/libmerapi-limiter.so");
  setenv("BUILD", build, true);
  setenv("LIMITER", limiter, true);
  setenv("MERAPI_LIMITER_DIRECTORY", run->folder, true);
  CHECK(chmod(run->folder, 0755) == 0 && mkdir(in_folder("state"), 0755) == 0);
  if (*simulation) {
    setenv("LD_LIBRARY_PATH", simulation, true);
    setenv("MERAPI_SIMULATED_GPUS", in_folder("gpus"), true);
    unsetenv("CUDA_VISIBLE_DEVICES");
    shell("\"$LD_LIBRARY_PATH/simulated-gpus\" create a100 2");
  }
  if (*run->build) {
    personality(ADDR_NO_RANDOMIZE); // Older sanitizers cannot start in a widely scattered process.
  }
  setenv("LD_PRELOAD", limiter, true);
  char *program = joined(build, "/limiter-tests");
  execl(program, program, "--run", run->test->name, run->test->variant, NULL);
  FAIL("cannot start %s: %m", program);
}

static void finish_one(void) {
  siginfo_t end;
  CHECK(waitid(P_ALL, 0, &end, WEXITED | WNOWAIT) == 0);
  struct run *run = runs;
  while (run->pid != end.si_pid) {
    run++;
  }
  kill(-run->pid, SIGKILL); // Its peers.
  waitpid(run->pid, NULL, 0);
  if (end.si_code == CLD_EXITED && end.si_status == 0) {
    passed++;
  } else {
    failed++;
    printf("FAILED %s %s in target%s, with %s %d\n%s\n", run->test->name, run->test->variant,
           run->build, end.si_code == CLD_EXITED ? "status" : "signal", end.si_status,
           shell("cat %s/log", run->folder));
    fflush(stdout);
  }
  shell("rm -rf %s", run->folder);
  run->pid = 0;
  running--;
}

// Simulated machines are private, and their tests mostly wait. A real card is had in turn.
static void start(const struct test *test, const char *build) {
  if (running == (*simulation ? SIDE_BY_SIDE : 1)) {
    finish_one();
  }
  struct run *run = runs;
  while (run->pid) {
    run++;
  }
  *run = (struct run){.test = test, .build = build, .folder = "/tmp/limiter-test-XXXXXX"};
  CHECK(mkdtemp(run->folder) && (run->pid = fork()) >= 0);
  if (run->pid == 0) {
    become(run);
  }
  running++;
}

int main(int count, char **words) {
  if (count == 4 && strcmp(words[1], "--run") == 0) {
    return run_here(words[2], words[3]);
  }
  if (count > 2 && strcmp(words[1], "--simulated") == 0) {
    CHECK(realpath(words[2], simulation));
    words += 2;
  }
  CHECK(realpath("/proc/self/exe", home));
  dirname(home);
  for (const struct test *test = tests; test < tests_end; test++) {
    bool applies = *simulation ? test->scope != PEER : test->scope == ANY_DRIVER;
    if (applies && (!words[1] || strstr(test->name, words[1]))) {
      start(test, "");
      if (HAS_SANITIZERS && *simulation && test->scope != PLAIN_BUILD) {
        start(test, "/address");
        start(test, "/thread");
      }
    }
  }
  while (running) {
    finish_one();
  }
  printf("%d passed, %d failed\n", passed, failed);
  return failed || !passed;
}
