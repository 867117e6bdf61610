package io.merapi.dra;

import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.HostFiles;
import io.merapi.kubelet.ContainerRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks containerd whether it has CDI on, as it would otherwise start containers without their
 * devices and say nothing. A DRA driver cannot give the kubelet a mount, so the plugins' guard is
 * of no use here.
 */
final class CdiCheck {
  private static final Logger LOG = LoggerFactory.getLogger(CdiCheck.class);
  // Distributions add suffixes, which the kubelet does not always keep.
  private static final Pattern RELEASE = Pattern.compile("\\d+\\.\\d+\\.\\d+");

  private final HostFiles host;
  private final List<Path> sockets;
  private final Duration period;
  private Instant lastAsked = Instant.MIN;
  private Optional<Boolean> enabled = Optional.empty();
  private boolean inDoubt;

  CdiCheck(HostFiles host, List<Path> sockets, Duration period) {
    this.host = host;
    this.sockets = sockets;
    this.period = period;
  }

  /**
   * Asks at most once a period. While containerd is silent, its last answer stands.
   *
   * @param runtime as in the Node's status, such as {@code containerd://1.7.24}
   */
  void follow(String runtime, Instant now) {
    if (!runtime.startsWith("containerd:")) {
      enabled = Optional.empty();
    } else if (!now.isBefore(lastAsked.plus(period))) {
      lastAsked = now;
      Optional<Boolean> before = enabled;
      enabled =
          sockets.stream()
              .flatMap(socket -> host.find(socket).stream())
              .flatMap(socket -> ask(socket, runtime).stream())
              .findFirst()
              .or(() -> before);
    }
    // From 2.0 it is on by default.
    inDoubt = enabled.isEmpty() && runtime.matches("containerd://v?1\\..*");
  }

  Optional<String> problem() {
    return enabled
        .filter(on -> !on)
        .map(_ ->
            "containerd has CDI off, and would start containers without their devices: set enable_cdi = true in its configuration");
  }

  Optional<String> doubt() {
    return inDoubt
        ? Optional.of(
            "containerd does not say at %s whether it has CDI on, without which containers get no devices: name its socket with --runtime-socket"
                .formatted(sockets))
        : Optional.empty();
  }

  /** Another release is not the kubelet's: a host can have Docker's containerd too. */
  private static Optional<Boolean> ask(Path socket, String runtime) {
    try {
      ContainerRuntime answer = ContainerRuntime.ask(socket);
      return release(answer.release()).equals(release(runtime))
          ? Documents.json(answer.settings()).path("enableCDI").booleanValueOpt()
          : Optional.empty();
    } catch (IOException | IllegalArgumentException failure) {
      LOG.debug("No answer about CDI: {}", failure.getMessage());
      return Optional.empty();
    }
  }

  private static Optional<String> release(String text) {
    return RELEASE.matcher(text).results().map(MatchResult::group).findFirst();
  }
}
