package io.merapi.discovery.controller;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec;
import io.merapi.discovery.configuration.Configuration;
import io.merapi.discovery.configuration.Settings;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.source.HostPrograms;
import io.merapi.discovery.source.Network;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.Loop;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Address;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.WebServer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a turn whenever the configuration, a reading, a node or a HyperNode changes. */
public final class Controller {
  private static final Logger LOG = LoggerFactory.getLogger(Controller.class);
  private static final Duration PERIOD = Duration.ofMinutes(1);
  private static final Duration STUCK = Duration.ofMinutes(15);

  private final KubernetesClient client;
  private final String namespace;
  private final String name;
  private final Loop loop = new Loop("bring the HyperNodes up to date", PERIOD);
  private final Metrics metrics = new Metrics();
  private final Watch<ConfigMap> configMap;
  private final Announcer announcer;
  private final Sources sources;
  private final Nodes nodes;
  private Configuration configuration = Configuration.NONE;
  private volatile boolean ready;

  /** The namespace and name are those of the ConfigMap. */
  public Controller(
      KubernetesClient client,
      String namespace,
      String name,
      HostPrograms programs,
      String ibnetdiscover) {
    this.client = client;
    this.namespace = namespace;
    this.name = name;
    var watches = new Watches(client);
    configMap = watches.named(ConfigMap.class, namespace, name);
    configMap.listen((_, _) -> loop.wake());
    watches
        .trimmed(
            HyperNode.class, hyperNode -> hyperNode.setSpec(new HyperNodeSpec(0, null, List.of())))
        .listen((before, after) -> {
          if (before == null
              || after == null
              || !allButStatus(before).equals(allButStatus(after))) {
            loop.wake();
          }
        });
    watches.start();
    announcer =
        new Announcer(new EventRecorder(client, "topology-discovery"), this::subjectOfEvents);
    sources = new Sources(new Network(this::secret, programs, ibnetdiscover), loop::wake);
    configure();
    nodes = new Nodes(client, Sources.nodeKeys(configuration.entries()), loop::wake);
  }

  /** Ready does not mean that the sources answer: a new pod would not mend that. */
  public void run(Address monitoring) {
    Routes routes =
        Monitoring.health(() -> loop.sinceLastTurn().compareTo(STUCK) < 0, () -> ready)
            .get("/metrics", metrics::scrape);
    try (WebServer server = WebServer.start(monitoring, null, routes)) {
      LOG.info("Serving metrics on port {}", server.port());
      loop.run(() -> {
        try {
          turn();
        } catch (InterruptedException _) {
          Thread.currentThread().interrupt();
        }
      });
    }
  }

  private void turn() throws InterruptedException {
    configure();
    nodes.keep(Sources.nodeKeys(configuration.entries()));
    Map<String, Map<String, String>> facts = nodes.facts();
    if (nodes.takeJoined()) {
      sources.hurry();
    }
    Map<Source, Reading> readings = sources.read(configuration.entries(), facts);
    // Not from the watch, which may lack our last writes: a held tree would then bring back the
    // old.
    List<HyperNode> hyperNodes = client.resources(HyperNode.class).list().getItems();
    Plan plan =
        new Planner(readings, facts.keySet(), hyperNodes).plan(configuration.errors().isEmpty());
    announce(readings, plan);
    metrics.show(configuration, readings, plan);
    publish(plan.writes());
    ready = true;
  }

  private void configure() {
    Optional<String> text =
        configMap
            .get(namespace, name)
            .map(ConfigMap::getData)
            .map(data -> data.get(Configuration.KEY));
    Configuration before = configuration;
    configuration =
        text.isPresent()
            ? before.next(text.get(), namespace)
            : before.keptBecause(
                "There is no ConfigMap %s/%s with the key %s"
                    .formatted(namespace, name, Configuration.KEY));
    if (!configuration.entries().equals(before.entries())) {
      LOG.info(
          "The sources are {}",
          configuration.entries().stream().map(entry -> entry.source().id()).toList());
    }
    announcer.warn("InvalidConfiguration", configuration.errors());
    announcer.warn("ConfigurationWarning", configuration.warnings());
  }

  private void announce(Map<Source, Reading> readings, Plan plan) {
    List<String> failures = new ArrayList<>();
    readings.forEach((source, reading) -> {
      if (!reading.failure().isEmpty()) {
        failures.add(kept(source, reading.failure()));
      }
    });
    announcer.warn("DiscoveryFailed", failures);
    announcer.warn(
        "ResultRefused",
        plan.refusals().entrySet().stream()
            .map(each -> kept(each.getKey(), each.getValue()))
            .toList());
    announcer.warn("DiscoveryWarning", plan.warnings());
    announcer.warn("TiersRenumbered", plan.renumberings());
  }

  private static String kept(Source source, String cause) {
    return "The tree of %s stays as it is: %s".formatted(source.id(), cause);
  }

  /** One write that fails stops no other, but nothing is deleted until its successors stand. */
  private void publish(List<Write> writes) {
    List<String> failures = new ArrayList<>();
    Map<String, Integer> done = new TreeMap<>();
    for (Write write : writes) {
      if (!failures.isEmpty() && write.step().compareTo(Write.Step.DELETE) >= 0) {
        break;
      }
      try {
        write.apply(client);
        metrics.count(write, true);
        done.merge(write.verb() + "d", 1, Integer::sum);
      } catch (KubernetesClientException failure) {
        metrics.count(write, false);
        failures.add(
            "Cannot %s HyperNode %s: %s"
                .formatted(write.verb(), write.name(), Failures.describe(failure)));
      }
    }
    announcer.warn("PublishingFailed", failures.stream().limit(1).toList());
    if (!done.isEmpty()) {
      announcer.tell(
          "TreePublished",
          done.entrySet().stream()
              .map(each -> each.getValue() + " " + each.getKey())
              .collect(Collectors.joining(", ", "HyperNodes: ", "")));
    }
  }

  private Map<String, String> secret(Settings.SecretName wanted) {
    Secret secret = client.secrets().inNamespace(wanted.namespace()).withName(wanted.name()).get();
    if (secret == null) {
      throw new IllegalArgumentException("there is no Secret " + wanted);
    }
    Map<String, String> values = new HashMap<>();
    secret
        .getData()
        .forEach((key, value) ->
            values.put(key, new String(Base64.getDecoder().decode(value), StandardCharsets.UTF_8)));
    return values;
  }

  private ConfigMap subjectOfEvents() {
    return configMap
        .get(namespace, name)
        .orElseGet(() ->
            new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .build());
  }

  private static List<Object> allButStatus(HyperNode hyperNode) {
    return List.of(
        hyperNode.getMetadata().getGeneration(),
        Metadata.labels(hyperNode),
        Metadata.annotations(hyperNode));
  }
}
