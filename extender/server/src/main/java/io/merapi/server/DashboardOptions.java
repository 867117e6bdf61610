package io.merapi.server;

import io.merapi.kube.http.Address;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.Tls;
import io.merapi.kube.http.WebServer;
import io.merapi.server.insight.Dashboard;
import io.merapi.server.insight.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for the dashboard and the read API. */
final class DashboardOptions {
  @Option(
      names = "--dashboard-address",
      paramLabel = "HOST:PORT",
      description =
          "Serves the dashboard and the read API: plainly on loopback, and elsewhere with the webhooks' certificate. Repeatable.")
  private List<Address> addresses = new ArrayList<>();

  @Option(
      names = "--gpu-hours-configmap",
      paramLabel = "NAMESPACE/NAME",
      description = "Where to keep the GPU-hours for vcctl usage. It is created when needed.")
  @Nullable String hoursConfigMap;

  void validate(boolean hasCertificate) {
    Options.requireKey("--gpu-hours-configmap", hoursConfigMap);
    Options.require(
        hasCertificate || addresses.stream().allMatch(Address::isLoopback),
        "--dashboard-address is not on loopback, and callers send their tokens: give it the webhooks' certificate");
  }

  boolean isEmpty() {
    return addresses.isEmpty() && hoursConfigMap == null;
  }

  void serve(Optional<Tls> certificate, Function<Query, Routes.Reply> api) {
    for (Address address : addresses) {
      WebServer.startCompressing(
          address, address.isLoopback() ? null : certificate.orElseThrow(), Dashboard.routes(api));
    }
  }
}
