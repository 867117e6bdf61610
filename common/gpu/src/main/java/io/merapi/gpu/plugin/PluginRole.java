package io.merapi.gpu.plugin;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.gpu.cdi.CdiGuard;
import io.merapi.gpu.driver.VolcanoPlugin;
import io.merapi.gpu.node.Announcer;
import io.merapi.gpu.node.GpuNode;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeOptions;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.node.Role;
import io.merapi.gpu.plugin.container.Allocations;
import io.merapi.gpu.plugin.container.Containers;
import io.merapi.gpu.plugin.container.Holders;
import io.merapi.gpu.plugin.metrics.Scrape;
import io.merapi.gpu.plugin.offer.Offer;
import io.merapi.gpu.plugin.offer.Publisher;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.offer.Surveyor;
import io.merapi.gpu.plugin.offer.Terms;
import io.merapi.gpu.plugin.settings.LiveSettings;
import io.merapi.gpu.plugin.settings.Settings;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kubelet.DevicePlugin;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a device plugin together, around its way to divide cards. */
public final class PluginRole implements Role {
  private final GpuNode node;
  private final Division division;
  private final CdiGuard guard;
  private final VolcanoPlugin predecessor;
  private final Surveyor surveyor;
  private final Announcer announcer;
  private final Publisher publisher;
  private final Containers containers;
  private final DevicePlugin plugin;
  private volatile @Nullable Survey latest;

  public PluginRole(GpuNode node, PluginOptions configMaps, Division division) {
    this.node = node;
    this.division = division;
    NodeOptions options = node.options();
    guard = new CdiGuard(options.state("cdi-guard"));
    predecessor = new VolcanoPlugin(options.kubeletDirectory(), node.kubelet()::list);
    node.listenToPods((_, after) -> observe(after));
    Watches watches = new Watches(node.client());
    surveyor =
        new Surveyor(
            node.surveyor(),
            new LiveSettings(
                options.state("settings.json"),
                options.nodeName(),
                options.mode().equals(GpuMode.MIG)),
            configMap(watches, configMaps.deviceConfigMap),
            configMap(watches, configMaps.nodeConfigMap));
    watches.start();
    announcer = new Announcer(node.events()::warning, "Vgpu");
    publisher = new Publisher(node.client());
    containers =
        new Containers(
            new Allocations(options.state("allocations"), options.cdiDirectory(), options.mode()),
            new Holders(node.kubelet(), this::readPod),
            guard,
            division,
            () -> Objects.requireNonNull(latest, "the kubelet hears of us only after a survey"),
            CompletableFuture.delayedExecutor(
                50, TimeUnit.MILLISECONDS, Thread::startVirtualThread));
    plugin =
        new DevicePlugin(
            options.kubeletDirectory(), "merapi-" + options.mode() + ".sock", containers);
  }

  @Override
  public void survey() {
    if (latest == null) {
      division.acquaint(look());
    }
    Survey survey = look();
    latest = survey;
    division.follow(survey, containers);
    // The kubelet would take the resource from Volcano's plugin, whose containers need it to
    // restart.
    if (!survey.awaitsHandover()) {
      plugin.offer(
          survey.settings().units().names().number(),
          new Offer(survey).devices(containers.heldDevices(survey)));
    }
    announcer.announce(survey.base(), survey.cardsOfPods());
  }

  @Override
  public void report() {
    Survey survey = latest;
    try {
      if (survey != null && node.exists()) {
        publisher.publish(survey);
      }
    } finally {
      if (containers.sweep(node.livePods())) {
        node.wake();
      }
    }
  }

  @Override
  public Optional<String> kubeletTrouble() {
    return plugin.trouble();
  }

  @Override
  public Optional<String> metrics() {
    return Optional.ofNullable(latest)
        .map(survey ->
            Scrape.of(survey, node.gpus().use(), node.options().host(), containers.refusals()));
  }

  private Survey look() {
    Node seen = node.node();
    Map<Need, String> problems = new EnumMap<>(Need.class);
    guard
        .problem(NodeSurvey.runtimeOf(seen), Instant.now())
        .ifPresent(problem -> problems.put(Need.RUNTIME, problem));
    boolean heldBack = Optional.ofNullable(latest).filter(Survey::awaitsHandover).isPresent();
    node.kubeletProblem(plugin.trouble().filter(_ -> !heldBack))
        .ifPresent(problem -> problems.put(Need.KUBELET, problem));
    return surveyor.survey(seen, node.livePods(), problems, this::terms);
  }

  private Terms terms(Settings settings) {
    Terms terms = division.terms(settings);
    return predecessor
        .hold(settings.units().names())
        .map(reason -> terms.withProblem(Need.HANDOVER, reason))
        .orElse(terms);
  }

  private Supplier<Optional<ConfigMap>> configMap(Watches watches, String key) {
    int slash = key.indexOf('/');
    Watch<ConfigMap> watch =
        watches.named(ConfigMap.class, key.substring(0, slash), key.substring(slash + 1));
    watch.listen((_, _) -> node.wake());
    return () -> watch.get(key);
  }

  private @Nullable Pod readPod(String namespace, String name) {
    Pod pod = node.client().pods().inNamespace(namespace).withName(name).get();
    // A pod that fails for good leaves the watch before that has shown why.
    observe(pod);
    return pod;
  }

  private void observe(@Nullable Pod pod) {
    if (pod != null && guard.observe(pod)) {
      node.wake();
    }
  }
}
