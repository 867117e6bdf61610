// The library as it is shipped, in programs that are not linked with the driver.
#include "card.h"

#ifdef UNDER_QEMU
#define OLD_LOADER "QEMU_LD_PREFIX=\"" SYSROOT "\""
#else
#define OLD_LOADER                                                       \
  "\"" SYSROOT "/lib64/ld-linux-x86-64.so.2\" --library-path \"" SYSROOT \
  "/lib64:$LD_LIBRARY_"                                                  \
  "PATH\""
#endif
#define BOTH_GLIBCS "this glibc", "glibc 2.17"

static const char *run(const char *settings, const char *command) {
  return shell("%s LD_PRELOAD=\"$LIMITER\" %s \"$BUILD\"/%s 2>&1", settings,
               trying("glibc 2.17") ? OLD_LOADER : "", command);
}

TEST_VARIANTS(PLAIN_BUILD, the_probe_sees_its_cap_and_is_refused_the_next_byte, BOTH_GLIBCS) {
  grant(0, CAP, 50);
  CONTAINS(run("CUDA_VISIBLE_DEVICES=0", "cuda-probe size"),
           "cuda_total=4294967296 cuda_free=4026531840 nvml_total=4294967296 nvml_used=268435456");
  const char *output = run("", "cuda-probe fill");
  CONTAINS(output, "filled total=4294967296 used=4294967296");
  CONTAINS(output, "refused the next byte");
}

TEST_VARIANTS(PLAIN_BUILD, the_runtimes_way_in_is_capped_and_throttled, BOTH_GLIBCS) {
  grant(0, CAP, 50);
  CONTAINS(run("", "bystander runtime"), "total 4294967296, launched, refused");
}

// With no limits file to read, any use of one would be complained of.
TEST_VARIANTS(PLAIN_BUILD, a_program_without_cuda_notices_nothing, BOTH_GLIBCS) {
  CHECK(strcmp(run("", "bystander ordinary"), "fine\n") == 0);
}

TEST(PLAIN_BUILD, a_program_without_cuda_may_fork_in_a_signal_handler) {
  CHECK(strcmp(run("", "bystander forks"), "fine\n") == 0);
}

TEST_VARIANTS(PLAIN_BUILD, a_search_for_cuda_finds_none_where_there_is_none, BOTH_GLIBCS) {
  grant(0, CAP, 0);
  CHECK(strcmp(run("", "bystander search"), "fine\n") == 0);
}

TEST_VARIANTS(PLAIN_BUILD, a_local_library_finds_the_wrappers_in_its_own_scope, BOTH_GLIBCS) {
  grant(0, CAP, 0);
  CHECK(strcmp(run("", "bystander plugin"), "fine\n") == 0);
}

TEST(PLAIN_BUILD, a_driver_with_other_functions_than_ours_is_served) {
  grant(0, CAP, 0);
  CONTAINS(run("LD_LIBRARY_PATH=\"$BUILD/other-driver\"", "bystander other-driver"),
           "cuMemAlloc of CUDA 99000 is newer than this limiter");
}

#if HAS_SANITIZERS
TEST(PLAIN_BUILD, sanitized_programs_start_behind_the_shipped_library) {
  for (const char **build = (const char *[]){"address", "thread", NULL}; *build; build++) {
    shell(
        "LD_PRELOAD=\"$LIMITER\" setarch -R \"$BUILD/%s/limiter-tests\" --run "
        "work_is_paid_for_in_time ''",
        *build);
  }
}
#endif

TEST(PLAIN_BUILD, it_needs_no_more_than_glibc_2_17) {
  CHECK(strcmp(shell("objdump -p \"$LIMITER\" | awk '/NEEDED/ { print $2 }' | sort | xargs"),
               "libc.so.6 libdl.so.2 libpthread.so.0\n") == 0);
  const char *newest =
      shell("objdump -T \"$LIMITER\" | grep -o 'GLIBC_[0-9A-Z.]*' | sort -V | tail -n 1");
  CHECK(strncmp(newest, "GLIBC_2.", 8) == 0 && atoi(newest + 8) <= 17);
}

TEST(PLAIN_BUILD, it_exports_nothing_else) {
  const char *others = shell(
      "nm -D --defined-only \"$LIMITER\" | awk '$2 != \"A\" && $3 !~ "
      "/^(cu|nvml)[A-Za-z0-9_]*@MERAPI$/ { print $3 }' | LC_ALL=C sort | xargs");
  CHECK(strcmp(others, "__asan_default_options dlsym\n") == 0);
}
