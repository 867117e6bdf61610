package io.merapi.gpu.node;

import io.merapi.kube.Clients;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Heap;
import io.merapi.kube.Loop;
import io.merapi.kube.StartupException;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.WebServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a GPU daemon: waits until the cards are its own, and then drives its {@link Role}. */
public final class GpuDaemon {
  private static final Logger LOG = LoggerFactory.getLogger(GpuDaemon.class);
  private static final Duration STUCK = Duration.ofMinutes(5);

  private final NodeOptions options;
  private final Loop surveying;
  private final Loop reporting;
  private volatile @Nullable Role role;

  private GpuDaemon(NodeOptions options) {
    this.options = options;
    surveying = new Loop("survey the node", options.checkPeriod);
    reporting = new Loop("bring the cluster up to date", options.checkPeriod);
  }

  /**
   * Runs until a signal ends the process, which may be at any time.
   *
   * @param program the source of its events
   * @return the exit status, should it ever return
   */
  public static int run(NodeOptions options, String program, Function<GpuNode, Role> roles) {
    options.validate();
    Heap.keepSmall();
    try {
      Files.createDirectories(options.stateDirectory);
    } catch (IOException failure) {
      throw new StartupException("cannot make " + options.stateDirectory + ": " + failure);
    }
    try {
      new GpuDaemon(options).serve(program, roles);
    } catch (UncheckedIOException failure) {
      throw new StartupException(String.valueOf(failure.getMessage()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return 1;
  }

  private void serve(String program, Function<GpuNode, Role> roles) throws InterruptedException {
    NodeView view =
        new NodeView(Clients.connect(options.kubeconfig), options.nodeName, surveying::wake);
    EventRecorder events = new EventRecorder(view.client(), program);
    try (WebServer server = WebServer.start(options.monitoringAddress, null, routes());
        CardLock lock = new CardLock(options.cdiDirectory)) {
      LOG.info("Serving metrics on port {}", server.port());
      lock.await(options.mode(), view::node, events::warning);
      drive(roles.apply(new GpuNode(options, view, events, surveying::wake)));
    }
  }

  private void drive(Role started) {
    role = started;
    Runnable survey =
        () -> {
          started.survey();
          reporting.wake();
        };
    Thread surveys = Thread.ofVirtual().name("survey").start(() -> surveying.run(survey));
    try {
      reporting.run(started::report);
    } finally {
      surveys.interrupt();
    }
  }

  /** Ready does not mean that it has cards, or one broken node would stop a rolling update. */
  private Routes routes() {
    return Monitoring.health(
            () -> role == null || surveying.sinceLastTurn().compareTo(STUCK) < 0,
            () ->
                Optional.ofNullable(role).filter(own -> own.kubeletTrouble().isEmpty()).isPresent())
        .get(
            "/metrics",
            () ->
                Optional.ofNullable(role)
                    .flatMap(Role::metrics)
                    .map(text ->
                        new Routes.Reply(200, "text/plain; version=0.0.4; charset=utf-8", text))
                    .orElseGet(() -> Routes.Reply.text(503, "starting")));
  }
}
