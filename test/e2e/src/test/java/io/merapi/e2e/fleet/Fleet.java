package io.merapi.e2e.fleet;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.Metadata;
import io.merapi.api.data.DataSource;
import io.merapi.api.data.DataSourceClaim;
import io.merapi.api.hub.HubNames;
import io.merapi.api.training.HyperJob;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.Serialization;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A hub and two members, east and west. */
record Fleet(Sandbox hub, Sandbox east, Sandbox west) implements AutoCloseable {
  /** Takes values of the hub's chart. */
  static Fleet up(String name, String... values) {
    Object[] hubOptions =
        Stream.concat(Stream.of("--hub"), Stream.of(values).map(value -> "--set=" + value))
            .toArray();
    Fleet fleet =
        new Fleet(
            Sandbox.up(name + "-hub", hubOptions),
            Sandbox.up(name + "-east", "--empty", "--set=member.enabled=true"),
            Sandbox.up(name + "-west", "--empty", "--set=member.enabled=true"));
    fleet.hub.run("join", "east", fleet.east.directory()).succeeded();
    fleet.hub.run("join", "west", fleet.west.directory()).succeeded();
    fleet.awaitState("east", "Ready");
    fleet.awaitState("west", "Ready");
    return fleet;
  }

  /** One of the CRDs that other projects publish. */
  static Path foreignCrd(String file) {
    return Path.of(
        Command.run("scripts/foreign-crds").succeeded().lines().toList().getLast(), file);
  }

  static String vcctl(Sandbox hub, String line) {
    return Command.run(
            Map.of("KUBECONFIG", hub.kubeconfig().toString()),
            (Object[]) ("bin/vcctl " + line).split(" "))
        .succeeded();
  }

  static void apply(Cluster cluster, String yaml) {
    Stream.of(yaml.split("(?m)^---\n", -1))
        .forEach(document ->
            cluster.create(Serialization.shared().unmarshal(document, classOf(document))));
  }

  /** Waits until the mark on a member's Secret begins so. */
  void awaitState(String member, String start) {
    var secret = hub.client().secrets().inNamespace(Sandbox.NAMESPACE).withName(member);
    eventually(() ->
        assertThat(Metadata.annotation(secret.require(), HubNames.MEMBER_STATE).orElse(""))
            .as(member)
            .startsWith(start));
  }

  @Override
  public void close() {
    try (hub;
        east) {
      west.close();
    }
  }

  private static Class<? extends HasMetadata> classOf(String document) {
    return Stream.<Class<? extends HasMetadata>>of(
            HyperJob.class, DataSource.class, DataSourceClaim.class)
        .filter(type -> document.lines().anyMatch(("kind: " + type.getSimpleName())::equals))
        .findFirst()
        .orElseThrow();
  }
}
