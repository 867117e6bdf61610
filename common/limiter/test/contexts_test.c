#include <dlfcn.h>
#include <sys/syscall.h>

#include "card.h"

static bool in_own_namespace;

// Stands in for glibc's. In a container, a process's id is not the one that NVML lists.
UNSANITIZED pid_t getpid(void) {
  Dl_info caller;
  bool hidden = in_own_namespace && dladdr(__builtin_return_address(0), &caller) &&
                strstr(caller.dli_fname, "libmerapi");
  return hidden ? 1 : (pid_t)syscall(SYS_getpid);
}

static void take_what_ends_with_the_context(void) {
  for (const char **name =
           (const char *[]){"plain", "pitched", "managed", "array", "mipmapped", NULL};
       *name; name++) {
    OK(path_named(*name)->allocate(&(struct piece){.bytes = 320 * MIB}));
  }
}

static CUresult create_context(CUcontext *context) {
  return trying("first")    ? cuCtxCreate(context, 0, 0)
         : trying("third")  ? cuCtxCreate_v3(context, NULL, 0, 0, 0)
         : trying("fourth") ? cuCtxCreate_v4(context, NULL, 0, 0)
                            : cuCtxCreate_v2(context, 0, 0);
}

TEST(ANY_DRIVER, a_context_is_charged_what_it_takes) {
  uint64_t overhead = CAP - begin();
  CHECK(overhead > 0 && overhead >= truly_used(0) && overhead < truly_used(0) + 2 * MIB);
}

TEST(SIMULATED, a_context_is_measured_beside_others_under_the_hosts_ids) {
  grant(0, CAP, 0);
  hear(start_peer("holder", ""));
  in_own_namespace = true;
  use(0);
  EQUAL(CAP - room(), truly_used(0));
}

TEST(SIMULATED, without_nvml_a_context_is_estimated) {
  grant(0, CAP, 0);
  shell("\"$LD_LIBRARY_PATH/simulated-gpus\" mismatch-driver");
  use(0);
  EQUAL(CAP - room(), 2 * 108 * 2048 * KIB);
}

TEST_VARIANTS(SIMULATED, contexts_are_refused_when_the_cap_is_reached, "first", "second", "third",
              "fourth") {
  grant(0, GIB, 0);
  CUcontext context;
  for (int i = 0; i < 4; i++) {
    OK(create_context(&context));
  }
  REFUSED(create_context(&context));
  REFUSED(cuDevicePrimaryCtxRetain(&context, 0));
  REFUSED(cuGreenCtxCreate(&(CUgreenCtx){0}, NULL, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  EQUAL(truly_used(0), GIB);
}

TEST_VARIANTS(ANY_DRIVER, destroying_a_context_gives_back_its_memory_alone, "destroy",
              "old destroy", "detach") {
  begin();
  allocated(GIB);
  uint64_t free_bytes = room();
  CUcontext context;
  OK(create_context(&context));
  take_what_ends_with_the_context();
  if (trying("detach")) {
    uint64_t less = room();
    OK(cuCtxAttach(&context, 0));
    OK(cuCtxDetach(context));
    EQUAL(room(), less);
  }
  OK((trying("detach")    ? cuCtxDetach
      : trying("destroy") ? cuCtxDestroy_v2
                          : cuCtxDestroy)(context));
  EQUAL(room(), free_bytes);
}

TEST_VARIANTS(ANY_DRIVER, the_last_release_ends_the_primary_context, "old", "new") {
  PFN_cuDevicePrimaryCtxRelease_v11000 release =
      trying("old") ? cuDevicePrimaryCtxRelease : cuDevicePrimaryCtxRelease_v2;
  begin();
  use(0);
  take_what_ends_with_the_context();
  uint64_t used = used_by_nvml(0);
  OK(release(0));
  EQUAL(used_by_nvml(0), used);
  OK(release(0));
  EQUAL(used_by_nvml(0), 0);
}

TEST_VARIANTS(ANY_DRIVER, a_reset_ends_the_primary_context, "old", "new") {
  uint64_t free_bytes = begin();
  take_what_ends_with_the_context();
  OK((trying("old") ? cuDevicePrimaryCtxReset : cuDevicePrimaryCtxReset_v2)(0));
  EQUAL(used_by_nvml(0), 0);
  use(0);
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, a_green_context_keeps_the_primary_one) {
  begin();
  CUgreenCtx green;
  OK(cuGreenCtxCreate(&green, NULL, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  allocated(GIB);
  OK(cuDevicePrimaryCtxRelease_v2(0));
  CHECK(used_by_nvml(0) > GIB);
  OK(cuGreenCtxDestroy(green));
  EQUAL(used_by_nvml(0), 0);
}

TEST_VARIANTS(ANY_DRIVER, some_memory_outlives_its_context, "virtual", "pool") {
  uint64_t free_bytes = begin();
  CUcontext context;
  OK(create_context(&context));
  struct piece piece = {.bytes = GIB};
  OK(path_named(variant)->allocate(&piece));
  OK(cuCtxDestroy_v2(context));
  EQUAL(room(), free_bytes - GIB);
  OK(path_named(variant)->release(&piece));
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, a_larger_heap_or_stack_is_charged) {
  uint64_t free_bytes = begin();
  REFUSED(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 12 * GIB));
  REFUSED(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 64 * KIB));
  OK(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 2 * GIB));
  OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4 * KIB));
  OK(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, GIB));
  CHECK(room() < free_bytes - GIB);
  EQUAL(CAP - room(), truly_used(0));
  OK(cuDevicePrimaryCtxReset_v2(0));
  EQUAL(used_by_nvml(0), 0);
}
