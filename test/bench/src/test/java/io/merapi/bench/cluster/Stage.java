package io.merapi.bench.cluster;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sandbox in which only etcd, the API server and one contender run. */
final class Stage implements AutoCloseable {
  /** Longer than Volcano's cycle. */
  private static final Duration QUIET = Duration.ofMillis(1500);

  private static final Duration LONGEST_SETTLING = Duration.ofMinutes(2);

  final Contender contender;
  final Api api;
  private final Sandbox sandbox;
  private final List<Process> programs = new ArrayList<>();
  private final Thread onInterrupt = new Thread(this::endPrograms);
  private int nodes;
  private int serial;
  private boolean hasWaitedInVain;

  Stage(Contender contender, @Nullable Path crds) {
    this.contender = contender;
    List<Object> options = new ArrayList<>(List.of("--empty"));
    Stream.of("vgpu", "mig", "dra").forEach(it -> options.add("--set=" + it + ".enabled=false"));
    if (crds != null) {
      options.add("--crds=" + crds);
    }
    sandbox = Sandbox.up(contender.name(), options.toArray());
    api = new Api(sandbox.client().getConfiguration());
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  void open() throws IOException {
    Stream.of(
            Component.SIMULATOR,
            Component.KUBE_CONTROLLER_MANAGER,
            Component.DEFAULT_SCHEDULER,
            Component.KUBE_SCHEDULER,
            Component.EXTENDER)
        .filter(component -> !contender.components().contains(component))
        .forEach(sandbox::stop);
    if (contender.isMerapi()) {
      letTheAdmittedPass();
    } else {
      removeAdmission();
    }
    for (List<String> command : contender.commands()) {
      Path log = sandbox.directory().resolve("logs/program-" + programs.size() + ".log");
      programs.add(
          new ProcessBuilder(
                  command.stream()
                      .map(word -> word.replace("{kubeconfig}", sandbox.kubeconfig().toString()))
                      .toList())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start());
    }
  }

  int nodes() {
    return nodes;
  }

  void growTo(int count) {
    api.sendAll(IntStream.range(nodes, count).boxed().toList(), Manifests::node);
    nodes = count;
  }

  /** Names that no earlier call has given. */
  List<String> names(int count) {
    return Stream.generate(() -> "n" + serial++).limit(count).toList();
  }

  List<ProcessHandle> processes() {
    if (!programs.stream().allMatch(Process::isAlive)) {
      throw new IllegalStateException("a program has ended; see " + sandbox.directory());
    }
    return Stream.concat(
            contender.components().stream().map(this::process),
            programs.stream().map(Process::toHandle))
        .toList();
  }

  ProcessHandle process(Component component) {
    return sandbox.process(component).orElseThrow();
  }

  /** Does something while the contender is frozen, so that it meets all of it at once. */
  void unseen(Runnable work) {
    List<ProcessHandle> processes = processes();
    signal(processes, "STOP");
    try {
      work.run();
    } finally {
      signal(processes, "CONT");
    }
  }

  /** Waits until nothing is written but the API server's own lease, if that ever happens. */
  void settle() throws InterruptedException {
    awaitQuiet(true);
  }

  /** Waits until a contender that has much to read has begun to write. */
  void awaitWrites() throws InterruptedException {
    awaitQuiet(false);
  }

  /** Whether one of those has waited in vain since the last call. */
  boolean takeUnrest() {
    boolean taken = hasWaitedInVain;
    hasWaitedInVain = false;
    return taken;
  }

  private void awaitQuiet(boolean isWanted) throws InterruptedException {
    Instant deadline = Instant.now().plus(LONGEST_SETTLING);
    while (Instant.now().isBefore(deadline)) {
      long before = api.revision();
      Thread.sleep(QUIET);
      if ((api.revision() <= before + 1) == isWanted) {
        return;
      }
    }
    hasWaitedInVain = true;
  }

  void clear() throws InterruptedException {
    for (String kind : List.of(Manifests.JOBS, Manifests.PODS, Manifests.GROUPS)) {
      while (!api.json(kind + "?limit=1").get("items").isEmpty()) {
        // A large collection takes longer than one request may.
        api.send(Manifests.deletion(kind)).otherwiseEmpty().await();
      }
    }
    settle();
  }

  @Override
  public void close() {
    endPrograms();
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
    api.close();
    sandbox.close();
  }

  private void endPrograms() {
    programs.forEach(Process::destroyForcibly);
  }

  private static void signal(List<ProcessHandle> processes, String signal) {
    if (!processes.isEmpty()) {
      List<String> ids = processes.stream().map(process -> "" + process.pid()).toList();
      Command.run("bash", "-c", "kill -" + signal + " " + String.join(" ", ids)).succeeded();
    }
  }

  /** A frozen extender answers no webhook. */
  private void letTheAdmittedPass() {
    LabelSelector others =
        new LabelSelector(
            List.of(new LabelSelectorRequirement(Manifests.ADMITTED, "DoesNotExist", null)), null);
    var admission = sandbox.client().admissionRegistration().v1();
    admission
        .mutatingWebhookConfigurations()
        .resources()
        .forEach(each ->
            each.accept(it -> it.getWebhooks().forEach(hook -> hook.setObjectSelector(others))));
    admission
        .validatingWebhookConfigurations()
        .resources()
        .forEach(each ->
            each.accept(it -> it.getWebhooks().forEach(hook -> hook.setObjectSelector(others))));
  }

  private void removeAdmission() {
    var admission = sandbox.client().admissionRegistration().v1();
    admission.mutatingWebhookConfigurations().delete();
    admission.validatingWebhookConfigurations().delete();
    admission.validatingAdmissionPolicyBindings().delete();
  }
}
