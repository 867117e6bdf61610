package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.gpu.cdi.CdiGuard;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.driver.GpuOperator;
import io.merapi.gpu.health.GpuState;
import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.inventory.Gpu;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Looks at the node, and lets go of its driver while that is being replaced. */
public final class NodeSurveyor {
  private final Gpus gpus;
  private final Function<String, DriverEdits> toolkit;
  private final Ownership ownership;
  private Optional<String> releasedFor = Optional.empty();

  /**
   * Makes a surveyor, for one thread to use.
   *
   * @param toolkit gives the edits for a version of the driver, or throws {@link MissingException}
   */
  public NodeSurveyor(Gpus gpus, Function<String, DriverEdits> toolkit, Ownership ownership) {
    this.gpus = gpus;
    this.toolkit = toolkit;
    this.ownership = ownership;
  }

  /**
   * Adds what every daemon must mind to what one has found itself.
   *
   * @param pods those on the node that have not ended
   * @param ownExclusion why that daemon does not offer a card, if so
   */
  public NodeSurvey survey(
      Node node,
      List<Pod> pods,
      Map<Need, String> ownProblems,
      Function<Gpu, Optional<String>> ownExclusion,
      List<String> ownNotices) {
    followOperator(node);
    GpuState state = gpus.state();
    Map<Need, String> problems = new TreeMap<>(ownProblems);
    state.problem().ifPresent(problem -> problems.put(Need.DRIVER, problem));
    ownership.problem(node).ifPresent(problem -> problems.put(Need.OWNERSHIP, problem));
    CdiGuard.tooOld(NodeSurvey.runtimeOf(node))
        .ifPresent(problem -> problems.put(Need.RUNTIME, problem));
    DriverEdits edits = null;
    try {
      edits = state.problem().isEmpty() ? toolkit.apply(state.inventory().driverVersion()) : null;
    } catch (MissingException | UncheckedIOException missing) {
      problems.put(Need.TOOLKIT, String.valueOf(missing.getMessage()));
    }

    List<Gpu> cards = state.inventory().cards();
    Map<String, String> taken = ownership.taken(node, pods, cards);
    Map<String, String> excluded = new TreeMap<>();
    for (Gpu card : cards) {
      // The toolkit leaves out a card in MIG mode, and one that has failed.
      DriverEdits describing = state.healthy(card.uuid()) && !card.mig() ? edits : null;
      Optional.ofNullable(taken.get(card.uuid()))
          .or(() -> ownExclusion.apply(card))
          .or(() -> describing == null ? Optional.empty() : describing.gap(card))
          .ifPresent(reason -> excluded.put(card.uuid(), reason));
    }
    List<String> notices = new ArrayList<>(ownNotices);
    notices.addAll(state.inventory().unreadable());
    excluded.forEach((card, reason) -> notices.add("card " + card + " is not offered: " + reason));
    return new NodeSurvey(node, state, problems, excluded, taken.keySet(), edits, notices);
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
}
