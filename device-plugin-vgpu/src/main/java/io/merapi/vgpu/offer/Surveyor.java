package io.merapi.vgpu.offer;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.driver.GpuOperator;
import io.merapi.gpu.driver.NvidiaPlugin;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.health.GpuState;
import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.kubelet.PodResources;
import io.merapi.vgpu.settings.LiveSettings;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Looks at the node, and lets go of its driver while that is being replaced. */
public final class Surveyor {
  private final Cluster cluster;
  private final Gpus gpus;
  private final LiveSettings settings;
  private final Function<String, DriverEdits> toolkit;
  private final PodResources kubelet;
  private final Map<Need, Function<Node, Optional<String>>> checks;
  private Optional<String> releasedFor = Optional.empty();

  /**
   * Makes a surveyor, for one thread to use.
   *
   * @param toolkit gives the edits for a version of the driver, or throws {@link MissingException}
   * @param checks for further needs: each gives the reason if its need is not met
   */
  public Surveyor(
      Cluster cluster,
      Gpus gpus,
      LiveSettings settings,
      Function<String, DriverEdits> toolkit,
      PodResources kubelet,
      Map<Need, Function<Node, Optional<String>>> checks) {
    this.cluster = cluster;
    this.gpus = gpus;
    this.settings = settings;
    this.toolkit = toolkit;
    this.kubelet = kubelet;
    this.checks = checks;
  }

  public Survey survey(Node node) {
    followOperator(node);
    List<Pod> pods = cluster.livePods();
    LiveSettings.Verdict configuration =
        settings.update(
            cluster.deviceConfig().get(),
            cluster.nodeConfig().get(),
            pods.stream().anyMatch(pod -> Metadata.annotation(pod, VgpuNames.GRANTS).isPresent()));
    GpuState state = gpus.state();
    Map<Need, String> problems = new EnumMap<>(Need.class);
    state.problem().ifPresent(problem -> problems.put(Need.DRIVER, problem));
    configuration.hold().ifPresent(hold -> problems.put(Need.SETTINGS, hold));
    checks.forEach(
        (need, check) -> check.apply(node).ifPresent(problem -> problems.put(need, problem)));
    DriverEdits edits = null;
    try {
      edits = state.problem().isEmpty() ? toolkit.apply(state.inventory().driverVersion()) : null;
    } catch (MissingException | UncheckedIOException missing) {
      problems.put(Need.TOOLKIT, String.valueOf(missing.getMessage()));
    }
    List<Gpu> cards = state.inventory().cards();
    Map<String, String> excluded = new TreeMap<>();
    Map<String, String> claims = NvidiaPlugin.claims(node, pods, cards, kubelet);
    for (Gpu card : cards) {
      // The toolkit leaves out a card that has failed, and then the fault is the cause to name.
      DriverEdits describing = state.healthy(card.uuid()) ? edits : null;
      configuration
          .settings()
          .exclusion(card)
          .or(() -> card.mig() ? Optional.of("it is in MIG mode") : Optional.empty())
          .or(() -> Optional.ofNullable(claims.get(card.uuid())))
          .or(() -> describing == null ? Optional.empty() : describing.gap(card))
          .ifPresent(reason -> excluded.put(card.uuid(), reason));
    }
    List<Grant> grants =
        pods.stream()
            .flatMap(pod ->
                Grant.all(pod, cluster.nodeName(), configuration.settings().units().names())
                    .stream())
            .toList();
    return new Survey(
        node,
        configuration,
        state,
        grants,
        problems,
        excluded,
        edits,
        notices(configuration, state, excluded));
  }

  private void followOperator(Node node) {
    Optional<String> pause = GpuOperator.pause(Metadata.labels(node));
    if (pause.isEmpty()) {
      gpus.resume();
      releasedFor = pause;
    } else if (!pause.equals(releasedFor) && gpus.release(pause.get())) {
      releasedFor = pause;
    }
  }

  private static List<String> notices(
      LiveSettings.Verdict configuration, GpuState state, Map<String, String> excluded) {
    List<String> notices = new ArrayList<>(configuration.notices());
    notices.addAll(state.inventory().unreadable());
    excluded.forEach((card, reason) -> notices.add("card " + card + " is not offered: " + reason));
    if (state.problem().isEmpty()) {
      Set<String> strangers = new TreeSet<>(configuration.settings().filtered());
      state
          .inventory()
          .cards()
          .forEach(
              card -> strangers.removeAll(List.of(card.uuid(), Integer.toString(card.index()))));
      strangers.forEach(
          name -> notices.add("filterdevices names " + name + ", which is no card of this node"));
    }
    return notices;
  }
}
