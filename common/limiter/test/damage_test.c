#include <fcntl.h>
#include <sys/stat.h>

#include "card.h"

static void expect_no_card(const char *message) {
  OK(cuInit(0));
  EQUAL(cuDevicePrimaryCtxRetain(&(CUcontext){0}, 0), CUDA_ERROR_NOT_PERMITTED);
  EQUAL(cuDeviceTotalMem_v2(&(size_t){0}, 0), CUDA_ERROR_NOT_PERMITTED);
  EQUAL(nvmlDeviceGetMemoryInfo(nvml_device(0), &(nvmlMemory_t){0}), NVML_ERROR_NO_PERMISSION);
  CONTAINS(complaints(), message);
}

// Each is a line, and after the bar the start of what is said about it.
TEST_VARIANTS(SIMULATED, one_bad_line_closes_every_card,
              SOME_UUID " 1024|line 2: it is not of the form",
              SOME_UUID " 1024 0 0|line 2: it is not of the form",
              "GPU-0 1024 0|line 2: the first word", SOME_UUID "4 1024 0|line 2: the first word",
              SOME_UUID " 4GiB 0|line 2: the memory", SOME_UUID " -1 0|line 2: the memory",
              SOME_UUID " 99999999999999999999999 0|line 2: the memory",
              SOME_UUID " 1024 101|line 2: the cores",
              SOME_UUID " 1024 0\\0 5|line 2: it is not plain text",
              SOME_UUID " 1 0\\n" SOME_UUID " 2 0|line 3: the card is named twice") {
  grant(0, CAP, 0);
  const char *bar = strchr(variant, '|');
  shell("printf '%.*s' >>%s", (int)(bar - variant), variant, in_folder("limits"));
  expect_no_card(bar + 1);
}

TEST_VARIANTS(SIMULATED, limits_that_cannot_be_read_close_every_card, "true|No such file",
              "touch limits|names no card", "mkdir limits|cannot be read",
              "mkdir limits.d|limits.d names no card", "touch limits.d|limits.d cannot be read",
              "mkdir limits.d; echo " SOME_UUID " 1 0 >limits.d/a; echo x >limits.d/b|b, line 1",
              "seq -f 'GPU-%08g-1111-2222-3333-444444444444 1 0' 33 >limits|too many cards") {
  const char *bar = strchr(variant, '|');
  shell("cd %s; %.*s", in_folder(""), (int)(bar - variant), variant);
  expect_no_card(bar + 1);
}

TEST(SIMULATED, blank_lines_tabs_and_carriage_returns_do_no_harm) {
  grant(0, CAP, 0);
  shell("cd %s; { echo; tr ' a-f' '\\tA-F' <limits | tr '\\n' '\\r'; } >new; mv new limits",
        in_folder(""));
  use(0);
  EQUAL(used_by_nvml(0) + room(), CAP);
}

TEST(SIMULATED, the_limits_in_a_folder_add_up) {
  grant(0, CAP / 2, 0);
  shell("cd %s; mkdir limits.d; cp limits limits.d/a; mv limits limits.d/b", in_folder(""));
  use(0);
  EQUAL(used_by_nvml(0) + room(), CAP);
}

TEST(SIMULATED, with_no_limits_named_nothing_is_limited) {
  char log[4096];
  strcpy(log, in_folder("log"));
  unsetenv("MERAPI_LIMITER_DIRECTORY");
  use(0);
  for (const struct path *path = PATHS; path->name; path++) {
    struct piece piece = {.bytes = 12 * GIB};
    OK(path->allocate(&piece));
    OK(path->release(&piece));
  }
  CHECK(room() > 64 * GIB);
  EQUAL(*shell("cat %s", log), '\0');
}

TEST(SIMULATED, while_the_ledger_is_gone_nothing_is_allocated) {
  uint64_t free_bytes = begin();
  allocated(GIB);
  CHECK(rmdir(in_folder("state")) == 0);
  for (const struct path *path = PATHS; path->name; path++) {
    EQUAL(path->allocate(&(struct piece){.bytes = 2 * MIB}), CUDA_ERROR_NOT_PERMITTED);
  }
  CONTAINS(complaints(), "cannot find the ledger");
  CHECK(mkdir(in_folder("state"), 0755) == 0);
  EQUAL(room(), free_bytes - GIB);
  CONTAINS(complaints(), "was closed or replaced");
  CHECK(hear(start_peer("holder", "")) < 2 * GIB);
}

TEST(SIMULATED, a_ledger_that_is_no_folder_allows_no_context) {
  grant(0, CAP, 0);
  shell("cd %s; rmdir state; touch state", in_folder(""));
  EQUAL(cuDevicePrimaryCtxRetain(&(CUcontext){0}, 0), CUDA_ERROR_NOT_PERMITTED);
  CONTAINS(complaints(), "state: Not a directory");
  EQUAL(truly_used(0), 0);
}

TEST(SIMULATED, a_strangers_lock_on_the_ledger_is_named) {
  begin();
  int folder = open(in_folder("state"), O_RDONLY);
  CHECK(fcntl(folder, F_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0);
  EQUAL(cuMemAlloc_v2(&(CUdeviceptr){0}, MIB), CUDA_ERROR_NOT_PERMITTED);
  CONTAINS(complaints(), "another program has locked the ledger");
  close(folder);
  allocated(MIB);
}

TEST(SIMULATED, a_descriptor_that_the_program_took_over_is_left_to_it) {
  begin();
  allocated(GIB);
  int ledger = atoi(shell("basename \"$(find /proc/%d/fd -lname '*/state')\"", getpid()));
  CHECK(ledger > STDERR_FILENO && dup2(open("/dev/null", O_WRONLY), ledger) == ledger);
  allocated(GIB);
  CONTAINS(complaints(), "was closed or replaced");
  EQUAL(write(ledger, "x", 1), 1);
  CHECK(hear(start_peer("holder", "")) < GIB);
}
