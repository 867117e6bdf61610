package io.merapi.controllers.flow;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.Fault;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.Probe;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What makes a probe unacceptable. */
final class ProbeRules {
  /** The phases that a probe may ask for, each with the phases of the pods that have reached it. */
  static final Map<String, List<String>> REACHED_BY =
      Map.of(
          "Pending", List.of("Pending", "Running", "Succeeded"),
          "Running", List.of("Running", "Succeeded"),
          "Succeeded", List.of("Succeeded"),
          "Completed", List.of("Succeeded"));

  private ProbeRules() {}

  static List<Fault> faults(Probe probe, String path) {
    return Stream.of(
            faults(probe.httpGetList(), path + ".httpGetList"),
            faults(probe.tcpSocketList(), path + ".tcpSocketList"),
            faults(probe.taskStatusList(), path + ".taskStatusList"))
        .flatMap(List::stream)
        .toList();
  }

  /** It starts with a slash, so that nothing in it can be taken for a host. */
  static String pathOf(Probe.HttpGet probe) {
    String path = requireNonNullElse(probe.path(), "");
    return path.startsWith("/") ? path : "/" + path;
  }

  /** Go clients send an empty header for none. */
  static Optional<Probe.Header> headerOf(Probe.HttpGet probe) {
    return Optional.ofNullable(probe.httpHeader()).filter(header -> !header.name().isEmpty());
  }

  private static List<Fault> faults(List<? extends Probe.Check> checks, String listPath) {
    List<Fault> faults = new ArrayList<>();
    for (int index = 0; index < checks.size(); index++) {
      String path = listPath + "[" + index + "].";
      check(checks.get(index), (field, message) -> faults.add(new Fault(path + field, message)));
    }
    return faults;
  }

  private static void check(Probe.Check check, BiConsumer<String, String> refuse) {
    if (requireNonNullElse(check.taskName(), "").isEmpty()) {
      refuse.accept("taskName", "must name a task of one of the targets");
    }
    switch (check) {
      case Probe.TcpSocket socket -> checkPort(socket.port(), refuse);
      case Probe.HttpGet request -> {
        checkPort(request.port(), refuse);
        checkRequest(request, refuse);
      }
      case Probe.TaskStatus status -> {
        if (!REACHED_BY.containsKey(requireNonNullElse(status.phase(), ""))) {
          refuse.accept(
              "phase",
              "must be Pending, Running, Succeeded or Completed. To act on failed pods, use "
                  + FlowNames.BRANCHES);
        }
      }
    }
  }

  private static void checkPort(int port, BiConsumer<String, String> refuse) {
    if (port < 1 || port > 65535) {
      refuse.accept("port", "must be from 1 to 65535");
    }
  }

  private static void checkRequest(Probe.HttpGet request, BiConsumer<String, String> refuse) {
    try {
      var _ = URI.create("http://pod" + pathOf(request));
    } catch (IllegalArgumentException _) {
      refuse.accept(
          "path",
          "\"%s\" is not the path of a URL: write a space as %%20".formatted(request.path()));
    }
    Probe.Header header = headerOf(request).orElse(null);
    if (header != null) {
      try {
        var _ = HttpRequest.newBuilder().header(header.name(), header.value());
      } catch (IllegalArgumentException _) {
        refuse.accept(
            "httpHeader",
            "must be one line, and none of Connection, Content-Length, Expect, Host and Upgrade");
      }
    }
  }
}
