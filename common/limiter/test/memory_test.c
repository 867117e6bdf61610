#include <pthread.h>

#include "card.h"

TEST(ANY_DRIVER, the_cap_is_the_cards_size) {
  uint64_t free_bytes = begin();
  size_t total;
  OK(cuDeviceTotalMem_v2(&total, 0));
  EQUAL(total, CAP);
  OK(cuMemGetInfo_v2(&(size_t){0}, &total));
  EQUAL(total, CAP);
  allocated(GIB);
  EQUAL(room(), free_bytes - GIB);

  nvmlMemory_t first;
  nvmlMemory_v2_t second = {.version = nvmlMemory_v2};
  EQUAL(nvmlDeviceGetMemoryInfo(nvml_device(0), &first), NVML_SUCCESS);
  EQUAL(nvmlDeviceGetMemoryInfo_v2(nvml_device(0), &second), NVML_SUCCESS);
  CHECK(first.total == CAP && first.free == room() && first.used == CAP - room());
  CHECK(second.total == CAP && second.free == room() && second.used == CAP - room());
  CHECK(second.reserved == 0 && second.version == nvmlMemory_v2);
}

TEST(ANY_DRIVER, a_grant_of_the_whole_card_promises_no_more_than_it_has) {
  grant(0, 1024 * GIB, 0);
  use(0);
  size_t free_bytes, total;
  OK(cuMemGetInfo_v2(&free_bytes, &total));
  CHECK(free_bytes < total && total < 1024 * GIB);
}

TEST(ANY_DRIVER, the_last_byte_is_given_and_the_next_refused) {
  CUdeviceptr address = allocated(begin());
  EQUAL(room(), 0);
  REFUSED(cuMemAlloc_v2(&(CUdeviceptr){0}, 1));
  CONTAINS(complaints(), "the container uses 4294967296 of its 4294967296");
  OK(cuMemFree_v2(address));
  allocated(1);
}

TEST_VARIANTS(ANY_DRIVER, twelve_gibibytes_in_pieces_stop_at_the_cap, EVERY_PATH) {
  uint64_t free_bytes = begin(), step = 256 * MIB, count = 0;
  const struct path *path = path_named(variant);
  struct piece pieces[48];
  CUresult result = CUDA_SUCCESS;
  for (; count < 48 && result == CUDA_SUCCESS; count += result == CUDA_SUCCESS) {
    pieces[count] = (struct piece){.bytes = step};
    result = path->allocate(&pieces[count]);
  }
  REFUSED(result);
  CHECK(count * step <= free_bytes && (count + 2) * step > free_bytes);
  CHECK(truly_used(0) <= CAP);
  while (count--) {
    OK(path->release(&pieces[count]));
  }
  EQUAL(used_by_nvml(0), CAP - free_bytes);
  allocated(free_bytes);
}

TEST_VARIANTS(ANY_DRIVER, twelve_gibibytes_at_once_are_refused_and_cost_nothing, EVERY_PATH) {
  uint64_t free_bytes = begin();
  REFUSED(path_named(variant)->allocate(&(struct piece){.bytes = 12 * GIB}));
  EQUAL(room(), free_bytes);
  CHECK(truly_used(0) < GIB);
}

TEST(SIMULATED, all_paths_share_one_cap_and_charge_what_the_card_loses) {
  begin();
  for (const struct path *path = PATHS; path->name; path++) {
    OK(path->allocate(&(struct piece){.bytes = 301 * MIB + 1}));
    EQUAL(CAP - room(), truly_used(0));
  }
  for (const struct path *path = PATHS; path->name; path++) {
    REFUSED(path->allocate(&(struct piece){.bytes = GIB}));
  }
}

TEST(ANY_DRIVER, sizes_that_overflow_are_refused) {
  uint64_t free_bytes = begin();
  CUdeviceptr address;
  REFUSED(cuMemAlloc_v2(&address, SIZE_MAX));
  REFUSED(cuMemAllocAsync(&address, SIZE_MAX, NULL));
  REFUSED(cuMemAllocPitch_v2(&address, &(size_t){0}, 4 * GIB, 4 * GIB, 4));
  EQUAL(room(), free_bytes);
}

TEST(ANY_DRIVER, the_drivers_errors_pass_and_change_nothing) {
  grant(0, CAP, 0);
  EQUAL(cuMemAlloc_v2(&(CUdeviceptr){0}, MIB), CUDA_ERROR_INVALID_CONTEXT);
  use(0);
  CUdeviceptr address = allocated(GIB);
  uint64_t free_bytes = room();
  EQUAL(cuMemAlloc_v2(NULL, MIB), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemAlloc_v2(&(CUdeviceptr){0}, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemAllocManaged(&(CUdeviceptr){0}, MIB, 99), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuArray3DCreate_v2(&(CUarray){0}, NULL), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemFree_v2(address + 512), CUDA_ERROR_INVALID_VALUE);
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, a_free_that_fails_keeps_its_charge_for_the_one_that_succeeds) {
  uint64_t free_bytes = begin();
  CUdeviceptr address = allocated(GIB);
  OK(cuCtxSetCurrent(NULL));
  EQUAL(cuMemFree_v2(address), CUDA_ERROR_INVALID_CONTEXT);
  use(0);
  EQUAL(room(), free_bytes - GIB);
  OK(cuMemFreeAsync_ptsz(address, NULL));
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, the_functions_of_32_bits_are_capped) {
  grant(0, 2 * GIB, 0);
  use(0);
  unsigned free_bytes, total, pitch;
  OK(cuDeviceTotalMem(&total, 0));
  EQUAL(total, 2 * GIB);
  CUdeviceptr_v1 address;
  OK(cuMemAlloc(&address, GIB));
  OK(cuMemGetInfo(&free_bytes, &total));
  CHECK(free_bytes == room() && total == 2 * GIB);
  CUarray array;
  REFUSED(cuMemAlloc(&(CUdeviceptr_v1){0}, GIB));
  REFUSED(cuMemAllocPitch(&(CUdeviceptr_v1){0}, &pitch, MIB, KIB, 4));
  REFUSED(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR_v1){16384, 16384, CU_AD_FORMAT_FLOAT, 1}));
  REFUSED(cuArrayCreate_v2(&array, &(CUDA_ARRAY_DESCRIPTOR){16384, 16384, CU_AD_FORMAT_FLOAT, 1}));
  REFUSED(cuArray3DCreate(
      &array, &(CUDA_ARRAY3D_DESCRIPTOR_v1){1024, 1024, 256, CU_AD_FORMAT_FLOAT, 1, 0}));
  OK(cuMemFree(address));
  EQUAL(room(), free_bytes + GIB);
}

TEST(SIMULATED, an_arrays_padding_is_charged) {
  begin();
  CUDA_ARRAY3D_DESCRIPTOR thin = {1, 16384, 1024, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0};
  OK(cuArray3DCreate_v2(&(CUarray){0}, &thin));
  CHECK(truly_used(0) > GIB);
  EQUAL(CAP - room(), truly_used(0));
}

TEST_VARIANTS(SIMULATED, an_older_drivers_arrays_are_estimated, "array", "mipmapped") {
  setenv("MERAPI_SIMULATED_CUDA_VERSION", "11040", true);
  uint64_t free_bytes = begin();
  OK(path_named(variant)->allocate(&(struct piece){.bytes = 2560 * MIB}));
  EQUAL(room(), free_bytes - 2560 * MIB);
}

static void *allocate_and_release(void *path_to_take) {
  const struct path *path = path_to_take;
  use(0);
  for (int round = 0; round < 40; round++) {
    struct piece piece = {.bytes = 640 * MIB};
    CUresult result = path->allocate(&piece);
    if (result == CUDA_SUCCESS) {
      OK(path->release(&piece));
    } else {
      REFUSED(result);
    }
  }
  return NULL;
}

TEST(SIMULATED, threads_on_every_path_leave_the_books_even) {
  uint64_t free_bytes = begin();
  pthread_t threads[32];
  int count = 0;
  // A capture forbids work in the null stream, which the other paths use.
  for (const struct path *path = PATHS; path != path_named("captured"); path++) {
    pthread_create(&threads[count++], NULL, allocate_and_release, (void *)path);
    pthread_create(&threads[count++], NULL, allocate_and_release, (void *)path);
  }
  while (count--) {
    pthread_join(threads[count], NULL);
  }
  allocated(free_bytes);
  EQUAL(room(), 0);
  EQUAL(truly_used(0), CAP);
}

TEST(SIMULATED, thousands_of_small_allocations_are_all_remembered) {
  uint64_t free_bytes = begin();
  static CUdeviceptr addresses[2000];
  for (int i = 0; i < 2000; i++) {
    addresses[i] = allocated(1000);
  }
  EQUAL(room(), free_bytes - 2000 * KIB);
  for (int i = 1999; i >= 0; i--) {
    OK(cuMemFree_v2(addresses[i]));
  }
  EQUAL(room(), free_bytes);
}
