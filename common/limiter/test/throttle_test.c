// No test here needs the machine to be quick. The benchmark shows how exact the shares are.
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "card.h"
#include "clock.h"
#include "pace.h"

static CUfunction kernel;

static void begin_with_cores(unsigned cores) {
  grant(0, CAP, cores);
  use(0);
  OK(load_spin(&kernel));
}

static CUgraphExec spinning_graph(uint64_t nanoseconds, bool allocates) {
  CUstream stream = new_stream();
  CUdeviceptr address;
  CUgraph graph;
  CUgraphExec executable;
  OK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  if (allocates) {
    OK(cuMemAllocAsync(&address, MIB, stream));
    OK(cuMemFreeAsync(address, stream));
  }
  OK(spin(kernel, nanoseconds, stream));
  OK(cuStreamEndCapture(stream, &graph));
  OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
  return executable;
}

static CUresult launch_by_variant(uint64_t nanoseconds) {
  void *arguments[] = {&nanoseconds};
  bool per_thread = strstr(variant, "per-thread");
  if (strstr(variant, "graph")) {
    return (per_thread ? cuGraphLaunch_ptsz : cuGraphLaunch)(
        spinning_graph(nanoseconds, strstr(variant, "allocating")), NULL);
  }
  if (strstr(variant, "extended")) {
    CUlaunchConfig launch = {1, 1, 1, 1, 1, 1, .hStream = NULL};
    return (per_thread ? cuLaunchKernelEx_ptsz : cuLaunchKernelEx)(&launch, kernel, arguments,
                                                                   NULL);
  }
  if (strstr(variant, "cooperative")) {
    return (per_thread ? cuLaunchCooperativeKernel_ptsz : cuLaunchCooperativeKernel)(
        kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments);
  }
  if (trying("several devices")) {
    CUDA_LAUNCH_PARAMS launch = {kernel, 1, 1, 1, 1, 1, 1, 0, new_stream(), arguments};
    return cuLaunchCooperativeKernelMultiDevice(&launch, 1, 0);
  }
  if (strstr(variant, "old")) {
    OK(cuParamSetv(kernel, 0, &nanoseconds, sizeof nanoseconds));
    return trying("old")        ? cuLaunch(kernel)
           : trying("old grid") ? cuLaunchGrid(kernel, 1, 1)
                                : cuLaunchGridAsync(kernel, 1, 1, new_stream());
  }
  return (per_thread ? cuLaunchKernel_ptsz : cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, 0, NULL,
                                                             arguments, NULL);
}

// At 1%, this leaves the most debt that there can be, even if only a quarter of it is seen.
static void run_into_debt(void) {
  OK(launch_by_variant(500 * MILLISECONDS));
  OK(cuCtxSynchronize());
}

TEST(PEER, launcher) {
  use(0);
  OK(load_spin(&kernel));
  tell(0);
  OK(launch_by_variant(0));
  tell(0);
}

static struct peer held_launcher(void) {
  struct peer peer = start_peer("launcher", variant);
  hear(peer);
  CHECK(stays_silent(peer, 100));
  return peer;
}

TEST_VARIANTS(SIMULATED, launches_of_one_process_hold_back_another, "kernel", "per-thread kernel",
              "extended", "per-thread extended", "cooperative", "per-thread cooperative",
              "several devices", "old", "old grid", "old stream", "graph", "per-thread graph",
              "allocating graph") {
  begin_with_cores(1);
  run_into_debt();
  held_launcher();
}

// A slow machine only makes it pass sooner.
TEST_VARIANTS(ANY_DRIVER, work_comes_down_to_its_share, "queued", "awaited") {
  begin_with_cores(25);
  int64_t start = clock_now(), work = 0;
  while (work < 200 * MILLISECOND || work * 100 > 30 * (clock_now() - start)) {
    CHECK(work < 3 * SECOND);
    OK(spin(kernel, 2 * MILLISECONDS, NULL));
    OK(trying("awaited") ? cuCtxSynchronize() : CUDA_SUCCESS);
    work += 2 * MILLISECOND;
  }
}

TEST(SIMULATED, a_release_that_ends_nothing_hides_no_work) {
  begin_with_cores(1);
  use(0);
  OK(spin(kernel, 500 * MILLISECONDS, NULL));
  OK(cuDevicePrimaryCtxRelease_v2(0));
  OK(cuCtxSynchronize());
  held_launcher();
}

TEST(SIMULATED, debt_on_one_card_does_not_hold_back_another) {
  grant(1, CAP, 1);
  begin_with_cores(1);
  run_into_debt();
  struct peer held = held_launcher();
  use(1);
  OK(spin(kernel, 0, NULL));
  CHECK(stays_silent(held, 0));
}

// The sampler is asking about the running kernel throughout.
TEST(ANY_DRIVER, a_capture_is_neither_held_back_nor_broken) {
  begin_with_cores(1);
  CUstream captured = new_stream();
  OK(spin(kernel, 900 * MILLISECONDS, new_stream()));
  usleep(300 * 1000);
  struct peer held = held_launcher();
  OK(cuStreamBeginCapture_v2(captured, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (int i = 0; i < 50; i++) {
    OK(spin(kernel, 100 * MILLISECONDS, captured));
    usleep(200);
  }
  CUgraph graph;
  size_t nodes;
  OK(cuStreamEndCapture(captured, &graph));
  OK(cuGraphGetNodes(graph, NULL, &nodes));
  EQUAL(nodes, 50);
  CHECK(stays_silent(held, 0));
}

TEST(ANY_DRIVER, launches_beside_a_capture_do_not_break_it) {
  begin_with_cores(90);
  CUstream captured = new_stream(), live = new_stream();
  OK(cuStreamBeginCapture_v2(captured, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (int i = 0; i < 20; i++) {
    OK(spin(kernel, MILLISECONDS, live));
  }
  OK(cuStreamEndCapture(captured, &(CUgraph){0}));
}

// Queued work may be waiting for the launch behind it, so that must not wait for the work's end.
TEST(SIMULATED, a_launch_goes_behind_work_that_does_not_end) {
  begin_with_cores(99);
  CUstream stream = new_stream();
  OK(cuStreamWaitValue32_v2(stream, allocated(4), 1, CU_STREAM_WAIT_VALUE_EQ));
  OK(spin(kernel, 0, stream));
  OK(spin(kernel, 0, stream));
}

static void *launch_in_own_contexts(void *unused) {
  for (int round = 0; round < 10; round++) {
    CUcontext context;
    OK(cuCtxCreate_v2(&context, 0, 0));
    for (int i = 0; i < 30; i++) {
      OK(spin(kernel, 20000, i % 3 ? new_stream() : CU_STREAM_PER_THREAD));
    }
    OK(cuCtxDestroy_v2(context));
  }
  return unused;
}

// The simulated driver aborts if an event of a context that has ended is touched.
TEST(SIMULATED, contexts_and_streams_come_and_go_under_the_sampler) {
  begin_with_cores(90);
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) {
    pthread_create(&threads[i], NULL, launch_in_own_contexts, NULL);
  }
  for (int i = 0; i < 600; i++) {
    CUstream stream = new_stream();
    OK(spin(kernel, 20000, stream));
    OK(cuStreamDestroy_v2(stream));
  }
  for (int i = 0; i < 3; i++) {
    pthread_join(threads[i], NULL);
  }
  OK(spin(kernel, 100 * MILLISECONDS, NULL));
  OK(cuDevicePrimaryCtxReset_v2(0));
  usleep(10 * 1000);
  EQUAL(*complaints(), '\0');
}

static void quit(int unused) {
  (void)unused;
  exit(0);
}

TEST(PEER, quitter) {
  use(0);
  OK(load_spin(&kernel));
  signal(SIGTERM, quit);
  OK(spin(kernel, 0, NULL));
  for (tell(0);;) {
    OK(spin(kernel, 0, NULL));
  }
}

// Some of the signals come while the limiter is recording its event.
TEST(PLAIN_BUILD, a_signal_handler_may_exit_in_the_middle_of_a_launch) {
  grant(0, CAP, 99);
  for (int round = 0; round < 12; round++) {
    struct peer peer = start_peer("quitter", "");
    hear(peer);
    usleep(2000);
    kill(peer.pid, SIGTERM);
    int status;
    CHECK(waitpid(peer.pid, &status, 0) == peer.pid && status == 0);
  }
}

static bool sampler_runs(void) {
  return strstr(shell("cat /proc/%d/task/*/comm 2>&1 || true", getpid()), "merapi-limiter");
}

TEST(SIMULATED, the_sampler_lives_only_while_there_is_work) {
  begin_with_cores(50);
  CHECK(!sampler_runs());
  for (int round = 0; round < 2; round++) {
    do {
      OK(spin(kernel, MILLISECONDS, NULL));
    } while (!sampler_runs());
    while (sampler_runs()) {
      usleep(100 * 1000);
    }
  }
}

TEST_VARIANTS(SIMULATED, nothing_is_throttled_at, "0", "100") {
  begin_with_cores((unsigned)atoi(variant));
  OK(spin(kernel, 900 * MILLISECONDS, NULL));
  OK(spin(kernel, 3000 * MILLISECONDS, NULL));
  CHECK(!sampler_runs());
}

TEST(SIMULATED, work_is_paid_for_in_time) {
  int64_t now = 1000 * SECOND, idle = 0;
  EQUAL(pace_paid_after(now, now, now + MILLISECOND, 25), now + 4 * MILLISECOND);
  EQUAL(pace_paid_after(idle, now, now + 20 * MILLISECOND, 25), now);
  EQUAL(pace_paid_after(now, now, now + 3600 * SECOND, 25), now + 3610 * SECOND);
  EQUAL(pace_launch_time(now, now, 25), now);
  EQUAL(pace_launch_time(now + 1, now, 25), now + 1 + 40 * MILLISECOND);
  EQUAL(pace_launch_time(now + 3600 * SECOND, now, 25), now + 10040 * MILLISECOND);
}

TEST(SIMULATED, every_percentage_is_met_in_virtual_time) {
  for (unsigned percent = 1; percent < 100; percent++) {
    int64_t start = 1000 * SECOND, now = start, paid = 0, work = 20 * SECOND;
    for (int64_t done = 0; done < work; done += MILLISECOND, now += MILLISECOND) {
      now = pace_launch_time(paid, now, percent);
      paid = pace_paid_after(paid, now, now + MILLISECOND, percent);
    }
    EQUAL((work * 100 + (now - start) / 2) / (now - start), percent);
  }
}
