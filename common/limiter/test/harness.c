#include "harness.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_TEXT = 65536 };

// Tests leave their graphs to the end of the process.
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
  return "leak:libcuda.so\n";
}

bool trying(const char *wanted_variant) {
  return strcmp(variant, wanted_variant) == 0;
}

void fail_at(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: ", file, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  _exit(1);
}

const char *in_folder(const char *name) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", getenv("MERAPI_LIMITER_DIRECTORY"), name);
  return path;
}

static const char *read_all(int file, char text[LONGEST_TEXT]) {
  size_t length = 0;
  for (ssize_t more; (more = read(file, text + length, LONGEST_TEXT - 1 - length)) > 0;) {
    length += (size_t)more;
  }
  text[length] = '\0';
  close(file);
  return text;
}

const char *complaints(void) {
  static char text[LONGEST_TEXT];
  return read_all(open(in_folder("log"), O_RDONLY), text);
}

static struct peer spawn(const char *const *words) {
  int ends[2];
  CHECK(pipe2(ends, O_CLOEXEC) == 0);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  struct peer peer = {.output = ends[0]};
  CHECK(posix_spawn(&peer.pid, words[0], &actions, NULL, (char *const *)words, environ) == 0);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return peer;
}

const char *shell(const char *format, ...) {
  static char command[LONGEST_TEXT], text[LONGEST_TEXT];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(command, sizeof command, format, arguments);
  va_end(arguments);
  bool preloaded = getenv("LD_PRELOAD") && getenv("LIMITER");
  unsetenv("LD_PRELOAD");
  struct peer child = spawn((const char *[]){"/bin/sh", "-ec", command, NULL});
  if (preloaded) {
    setenv("LD_PRELOAD", getenv("LIMITER"), true);
  }
  read_all(child.output, text);
  int status;
  if (waitpid(child.pid, &status, 0) != child.pid || status != 0) {
    FAIL("this failed: %s\n%s", command, text);
  }
  return text;
}

struct peer start_peer(const char *name, const char *what) {
  return spawn((const char *[]){THIS_PROGRAM, "--run", name, what, NULL});
}

void tell(uint64_t number) {
  EQUAL(write(STDOUT_FILENO, &number, sizeof number), sizeof number);
}

uint64_t hear(struct peer peer) {
  uint64_t number;
  EQUAL(read(peer.output, &number, sizeof number), sizeof number);
  return number;
}

bool stays_silent(struct peer peer, int milliseconds) {
  return poll(&(struct pollfd){.fd = peer.output, .events = POLLIN}, 1, milliseconds) == 0;
}

void kill_peer(struct peer peer) {
  CHECK(kill(peer.pid, SIGKILL) == 0 && waitpid(peer.pid, NULL, 0) == peer.pid);
  close(peer.output);
}
