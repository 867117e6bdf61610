#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "card.h"

enum { NOBODY = 65534, RIVALS = 6 };

// Takes a gibibyte, tells its room, and at SIGUSR1 does as it is told.
TEST(PEER, holder) {
  if (trying("another user") && geteuid() == 0) {
    CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
  }
  sigset_t go;
  sigemptyset(&go);
  sigaddset(&go, SIGUSR1);
  sigprocmask(SIG_BLOCK, &go, NULL);
  use(0);
  allocated(GIB);
  pid_t child = trying("leave a child") ? fork() : 1;
  if (child == 0) {
    tell(0);
    pause();
  }
  tell(room());
  sigwait(&go, &(int){0});
  if (trying("exec")) {
    execl(THIS_PROGRAM, "idler", "--run", "idler", "", NULL);
  }
}

TEST(PEER, idler) {
  tell(0);
  pause();
}

TEST_VARIANTS(ANY_DRIVER, processes_share_the_cap_and_a_killed_one_gives_back, "same user",
              "another user") {
  uint64_t free_bytes = begin();
  allocated(GIB);
  struct peer peer = start_peer("holder", variant);
  uint64_t left = hear(peer);
  CHECK(left < free_bytes - 2 * GIB);
  EQUAL(room(), left);
  REFUSED(cuMemAlloc_v2(&(CUdeviceptr){0}, left + 1));
  kill_peer(peer);
  EQUAL(room(), free_bytes - GIB);
  allocated(room());
}

TEST_VARIANTS(ANY_DRIVER, a_process_gives_back_when_it_calls, "exit", "exec") {
  uint64_t free_bytes = begin();
  struct peer peer = start_peer("holder", variant);
  CHECK(hear(peer) < free_bytes - GIB);
  kill(peer.pid, SIGUSR1);
  if (trying("exec")) {
    hear(peer);
  } else {
    int status;
    CHECK(waitpid(peer.pid, &status, 0) == peer.pid && status == 0);
  }
  EQUAL(room(), free_bytes);
}

TEST(ANY_DRIVER, a_child_does_not_keep_its_dead_parents_memory) {
  uint64_t free_bytes = begin();
  struct peer peer = start_peer("holder", "leave a child");
  CHECK(hear(peer) + hear(peer) < free_bytes - GIB);
  kill_peer(peer);
  EQUAL(room(), free_bytes);
}

TEST(ANY_DRIVER, a_child_cannot_give_back_its_parents_memory) {
  begin();
  CUdeviceptr address = allocated(GIB);
  uint64_t used = used_by_nvml(0);
  pid_t child = fork();
  if (child == 0) {
    _exit(cuMemFree_v2(address) == CUDA_SUCCESS || cuMemAlloc_v2(&address, CAP) == CUDA_SUCCESS);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  CHECK(hear(start_peer("holder", "")) < CAP - used - GIB);
}

TEST(PEER, churner) {
  use(0);
  for (tell(0);;) {
    OK(cuMemFree_v2(allocated(2 * MIB)));
  }
}

// The simulated driver has a lock of its own, so only the ledger is asked while the peer stands.
TEST(SIMULATED, a_process_that_is_stopped_at_any_point_blocks_nobody) {
  begin();
  allocated(room() - GIB);
  struct peer peer = start_peer("churner", "");
  hear(peer);
  for (unsigned round = 0; round < 50; round++) {
    usleep(100 + round * 7);
    kill(peer.pid, SIGSTOP);
    waitpid(peer.pid, NULL, WUNTRACED);
    REFUSED(cuMemAlloc_v2(&(CUdeviceptr){0}, GIB));
    kill(peer.pid, SIGCONT);
  }
  kill_peer(peer);
  EQUAL(room(), GIB);
}

TEST(PEER, grabber) {
  sigset_t go;
  sigemptyset(&go);
  sigaddset(&go, SIGUSR1);
  sigprocmask(SIG_BLOCK, &go, NULL);
  use(0);
  tell(0);
  sigwait(&go, &(int){0});
  uint64_t bytes = 0;
  while (cuMemAlloc_v2(&(CUdeviceptr){0}, 2 * MIB) == CUDA_SUCCESS) {
    bytes += 2 * MIB;
  }
  tell(bytes);
  pause();
}

TEST(SIMULATED, racing_processes_get_the_cap_and_no_more) {
  begin();
  struct peer peers[RIVALS];
  for (int i = 0; i < RIVALS; i++) {
    hear(peers[i] = start_peer("grabber", ""));
  }
  uint64_t free_bytes = room(), taken = 0;
  for (int i = 0; i < RIVALS; i++) {
    kill(peers[i].pid, SIGUSR1);
  }
  for (int i = 0; i < RIVALS; i++) {
    taken += hear(peers[i]);
  }
  EQUAL(taken, free_bytes);
  EQUAL(truly_used(0), CAP);
}

TEST(SIMULATED, cards_are_known_by_uuid_whatever_their_numbers) {
  grant(1, 2 * GIB, 0);
  uint64_t free_bytes = begin();
  setenv("CUDA_VISIBLE_DEVICES", "1,0", true);
  CHECK(hear(start_peer("holder", "")) < GIB);
  CHECK(used_by_nvml(1) > GIB);
  EQUAL(room(), free_bytes);
}

TEST(SIMULATED, a_card_that_is_not_granted_is_refused) {
  begin();
  EQUAL(cuDevicePrimaryCtxRetain(&(CUcontext){0}, 1), CUDA_ERROR_NOT_PERMITTED);
  CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                    .location = pool_on(1).location};
  EQUAL(cuMemCreate(&(CUmemGenericAllocationHandle){0}, GIB, &properties, 0),
        CUDA_ERROR_NOT_PERMITTED);
  CONTAINS(complaints(), "is not granted to this container");
}

TEST(ANY_DRIVER, another_container_on_the_card_goes_on) {
  allocated(begin());
  shell("cd \"$MERAPI_LIMITER_DIRECTORY\"; mkdir -p neighbour/state; cp limits neighbour");
  setenv("MERAPI_LIMITER_DIRECTORY", in_folder("neighbour"), true);
  CHECK(hear(start_peer("holder", "")) > 2 * GIB);
}

TEST(SIMULATED, the_ledger_outlasts_other_uses_of_its_folder) {
  begin();
  allocated(2 * GIB);
  close(open(in_folder("state"), O_RDONLY));
  shell("cd \"$MERAPI_LIMITER_DIRECTORY/state\"; echo rubbish >ledger; rm ledger");
  CHECK(hear(start_peer("holder", "")) < GIB);
}
