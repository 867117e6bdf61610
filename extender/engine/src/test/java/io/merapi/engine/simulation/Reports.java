package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.BruteForce;
import io.merapi.engine.world.Guarantees;
import io.merapi.engine.world.Rules;
import io.merapi.engine.world.Scene;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.Store;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Checks what the engine says of a cluster at rest: reasons, reservations and queue statuses. */
final class Reports {
  private static final List<String> RESOURCES = List.of(Resources.CPU, Shorthand.GPU);
  private static final Pattern CAPABILITY =
      Pattern.compile(
          "needs \\S+ (\\S+), but queue (\\S+) has a capability of (\\S+) with (\\S+) in");
  private static final Pattern FREE =
      Pattern.compile("needs \\S+ (\\S+), but the cluster has (\\S+) free");

  private final Scene scene;
  private final Store written;

  Reports(Scene scene, Store written) {
    this.scene = scene;
    this.written = written;
  }

  void check(Predicate<GroupSpec> hasLostAPlan) {
    written.queues.keySet().forEach(this::checkQueue);
    for (GroupSpec group : written.groups.values()) {
      Decision.GroupReport report = written.groupReports.get(group.ref().name());
      assertThat(report).as("the status of %s", group.ref()).isNotNull();
      if (report.reason() != null) {
        checkReason(group, report.reason());
      }
      if (report.booking() != null) {
        checkBooking(group, report.booking());
      }
    }
    checkWhoHoldsReservations(hasLostAPlan);
  }

  /** Holds once every timer has run out. */
  void checkNoBrokenGangLingers() {
    for (GroupSpec group : written.groups.values()) {
      List<PodSpec> survivors = scene.running(group);
      if (written.policy.eviction().mode() == EvictionPolicy.Mode.ON
          && scene.isBroken(group)
          && scene.waitsForItsMinimum(group)
          && Prospects.isSetUp(scene, group)
          && group.terms().maxUnavailable() == null
          && scene.membersOf(group).stream().noneMatch(PodSpec::terminating)
          && survivors.stream().allMatch(pod -> pod.membership().disruption().recreated())) {
        assertThat(Protections.of(scene, survivors))
            .as("what keeps the broken gang %s from being released", group.ref())
            .isNotNull();
      }
    }
  }

  private void checkQueue(String queue) {
    Decision.QueueReport report = written.queueReports.get(queue);
    assertThat(report).as("the status of queue %s", queue).isNotNull();
    for (String resource : RESOURCES) {
      assertThat(Rules.amount(report.allocated(), resource))
          .as("the %s allocated to queue %s", resource, queue)
          .isEqualTo(scene.held(queue, resource));
      if (scene.isAdrift(queue) || new Guarantees(scene, resource).isCapped(queue)) {
        assertThat(report.faults()).as("the faults of queue %s", queue).isNotEmpty();
      }
    }
  }

  private void checkReason(GroupSpec group, Reason reason) {
    assertThat(reason.cause())
        .as("the reason of %s at rest", group.ref())
        .isNotEqualTo(Reason.Cause.EVICTING);
    CAPABILITY
        .matcher(reason.message())
        .results()
        .forEach(figures -> {
          String resource = figures.group(1);
          String queue = figures.group(2);
          assertThat(scene.lineage(group.queue())).as(reason.message()).contains(queue);
          checkFigure(
              reason,
              resource,
              figures.group(3),
              Rules.amount(written.queues.get(queue).capability(), resource));
          checkFigure(reason, resource, figures.group(4), scene.held(queue, resource));
        });
    FREE.matcher(reason.message())
        .results()
        .forEach(figures ->
            checkFigure(reason, figures.group(1), figures.group(2), scene.free(figures.group(1))));
  }

  private static void checkFigure(Reason reason, String resource, String said, long truth) {
    assertThat(said).as(reason.message()).isEqualTo(Resources.format(resource, truth));
  }

  private void checkBooking(GroupSpec group, Booking booking) {
    assertThat(Prospects.wantsOnlySurplus(scene, group))
        .as("%s, which has a reservation, wants only surplus", group.ref())
        .isFalse();
    if (Prospects.onlyNeedsRoom(scene, group)) {
      Scene atBest = Prospects.atBest(scene, group);
      // A pod that leaves an over-committed node can add to an idle guarantee, and free nothing.
      // One whose node was lost since is still waited for.
      List<PodSpec> crowded =
          scene.placed().stream().filter(pod -> isOnACrowdedNode(pod, booking)).toList();
      assertThat(
              List.of(
                  atBest,
                  atBest.with(crowded),
                  atBest.without(pod -> pod.holdsRoom() && !written.nodes.containsKey(pod.node()))))
          .as("the futures in which %s could take up %s", group.ref(), booking)
          .anyMatch(future ->
              !new BruteForce(future, group)
                  .on(node -> booking.nodes().contains(node.name()))
                  .find()
                  .isEmpty());
    }
    if (booking.estimatedStart() != null) {
      assertThat(booking.estimatedStart())
          .as("the estimated start of %s", group.ref())
          .isGreaterThanOrEqualTo(scene.now());
    }
  }

  private boolean isOnACrowdedNode(PodSpec pod, Booking booking) {
    NodeSpec node = written.nodes.get(pod.node());
    return node != null
        && !booking.nodes().contains(node.name())
        && RESOURCES.stream()
            .anyMatch(resource ->
                Rules.total(Rules.on(node, scene.placed()), resource)
                    > Rules.amount(node.allocatable(), resource));
  }

  /** A gang that could fit has a reservation, or else another gang has one. */
  private void checkWhoHoldsReservations(Predicate<GroupSpec> hasLostAPlan) {
    if (written.policy.reservations() == 0
        || written.groupReports.values().stream().anyMatch(report -> report.booking() != null)) {
      return;
    }
    for (GroupSpec group : written.groups.values()) {
      if (scene.waitsForItsMinimum(group)
          && Prospects.isOwedASearch(scene, group)
          && !hasLostAPlan.test(group)
          && Prospects.onlyNeedsRoom(scene, group)
          && Prospects.aheadInFifo(scene, group).isEmpty()) {
        Scene atBest = Prospects.atBest(scene, group);
        // A pod that has outstayed its grace period or its deadline may be taken to stay.
        List<PodSpec> doubtful =
            scene.placed().stream()
                .filter(pod -> pod.terminating() || pod.membership() == null)
                .toList();
        assertThat(new BruteForce(atBest.with(doubtful), group).find())
            .as("where %s could fit, while no gang has a reservation", group.ref())
            .isEmpty();
      }
    }
  }
}
