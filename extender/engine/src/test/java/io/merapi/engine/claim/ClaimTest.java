package io.merapi.engine.claim;

import static io.merapi.engine.claim.ClaimDrafts.ask;
import static io.merapi.engine.claim.ClaimDrafts.device;
import static io.merapi.engine.claim.ClaimDrafts.node;
import static io.merapi.engine.claim.ClaimDrafts.request;
import static io.merapi.engine.claim.ClaimDrafts.shareable;
import static io.merapi.engine.claim.ClaimDrafts.wish;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceCapacity;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ClaimTest {
  private final ClaimWorld cluster = new ClaimWorld();
  private final World world = cluster.world;

  @Test
  void aGangGoesWhereItsSelectorsFindDevices() {
    cluster.put(node("a", "A100", "A100", "H100"));
    cluster.put(node("b", "H100", "H100"));
    cluster.start(of("train", 3), wish(1, "H100"));

    assertThat(cluster.devicesOf("train")).containsExactlyInAnyOrder("a/2", "b/0", "b/1");
  }

  @Test
  void aGangThatLacksOneDeviceTakesNoneAndStartsWhenItComesFree() {
    cluster.put(node("a", "A100", "A100", "H100", "H100"));
    cluster.start(of("first", 1), wish(1, "H100"));
    cluster.start(of("train", 2), wish(1, "H100"));
    world.runFor(1_000);

    assertThat(cluster.held()).hasSize(1);
    assertThat(world.reason("train"))
        .contains("1 node with no free device of class gpu for request gpu of claim main");

    world.finish("first");
    assertThat(cluster.devicesOf("train")).containsExactlyInAnyOrder("a/2", "a/3");
  }

  @Test
  void reasonsTellSelectorsFromCapacity() {
    cluster.put(node("a", "A100", "A100"));
    cluster.start(of("model", 1), wish(2, "H100"));
    cluster.start(of("size", 1), share(8));
    world.settle();

    assertThat(world.reason("model"))
        .contains("fewer than 2 devices of class gpu that the selectors and tolerations allow");
    assertThat(world.reason("size")).contains("no device of class gpu with enough capacity");
  }

  @Test
  void theChoosierOfUnlikeMembersIsNominatedFirstAndAlone() {
    cluster.put(node("a", "H100", "A100"));
    cluster.submit(of("mixed", 2), wish(1), wish(1, "H100"));
    world.decide();

    assertThat(world.scheduler().nominated()).containsOnlyKeys("mixed-1");
    world.settle();
    assertThat(cluster.devicesOf("mixed")).containsExactly("a/1", "a/0");
  }

  @Test
  void otherDevicesThanForecastSpoilNoPlanAndFreeNoRoom() {
    cluster.chooseLast();
    cluster.put(node("a", "H100", "H100", "H100", "H100"));
    cluster.submit(of("one", 3), wish(1));
    cluster.submit(of("two", 1), wish(1));
    cluster.submit(of("late", 1), wish(1));
    world.settle();

    assertThat(world.takeDecisions()).noneMatch(Decision.Withdraw.class::isInstance);
    assertThat(cluster.held()).hasSize(4);
    assertThat(world.nodesOf("late")).isEmpty();
  }

  @Test
  void aPlanFallsWhenItsDeviceIsWithdrawn() {
    cluster.put(node("a", "A100", "H100"));
    cluster.submit(of("train", 1), wish(1, "H100"));
    world.decide();
    cluster.put(node("a", "A100"));
    world.settle();

    assertThat(world.takeDecisions()).anyMatch(Decision.Withdraw.class::isInstance);
    assertThat(world.nodesOf("train")).isEmpty();
  }

  @Test
  void whatRunsStaysCountedWhileItsDriverRestarts() {
    cluster.put(node("a", "H100", "A100"));
    cluster.start(of("running", 1), wish(1, "H100"));
    cluster.put(node("a"));
    cluster.put(node("a", "H100", "A100"));
    cluster.start(of("next", 1), wish(1, "H100"));
    world.restart();
    world.settle();

    assertThat(world.nodesOf("next")).isEmpty();
  }

  @Test
  void aPinnedDeviceIsNotPlanned() {
    List<DeviceSpec> devices = List.of(device("a/0", "H100"), device("a/1", "H100"));
    cluster.put(
        node(
            "a",
            new NodeDevices(devices, Map.of(), Set.of(), List.of(new DeviceHolding("a/0", null)))));
    cluster.start(of("pair", 2), wish(1));
    assertThat(world.nodesOf("pair")).isEmpty();

    cluster.put(node("a", "H100", "H100"));
    world.settle();
    assertThat(world.nodesOf("pair")).hasSize(2);
  }

  @Test
  void sharersOfAClaimGoToOneNodeWithRoomForAllAndPayOnce() {
    world.queue("team", 1, ClaimDrafts.GPUS + "=1");
    cluster.put(node("a", "H100"));
    cluster.put(node("b", "H100"));
    world.stranger("busy", pod("cpu=5").runningOn("a"));
    cluster.start(
        gang("team").queue("team").pods(3, pod("cpu=2")),
        wish("test/common", List.of(), request(ask("gpu", 1, Map.of()))));

    assertThat(cluster.devicesOf("team")).containsExactly("b/0", "b/0", "b/0");
  }

  @Test
  void aDeviceThatSeveralNodesReachIsGivenOnceAndWakesThemAll() {
    var network =
        new NodeDevices(List.of(device("far", "FPGA")), Map.of(), Set.of("far"), List.of());
    cluster.put(node("a", network));
    cluster.put(node("b", network));
    cluster.start(gang("first").pods(1, pod("cpu=1").notPreemptable()), wish(1));
    world.stranger("busy", pod("cpu=7").runningOn(world.nodeOf("first-0")));
    cluster.start(gang("second").pods(1, pod("cpu=4")), wish(1));
    assertThat(world.nodesOf("second")).isEmpty();

    world.finish("first");
    assertThat(cluster.devicesOf("second")).containsExactly("far");
  }

  @Test
  void aQueueLimitHoldsWithWhatAClaimForAllComesTo() {
    world.queue("team", 1, ClaimDrafts.GPUS + "=2");
    cluster.put(node("a", "H100", "H100", "H100"));
    cluster.start(of("all", 1).queue("team"), wish(ClaimWish.Ask.ALL));
    assertThat(world.nodesOf("all")).isEmpty();

    cluster.put(node("b", "H100", "H100"));
    world.settle();
    assertThat(cluster.devicesOf("all")).containsExactly("b/0", "b/1");
  }

  @Test
  void sharesAreRoundedUpByTheDevicesPolicy() {
    DeviceCapacity stepped = new DeviceCapacity(16, 4, List.of(), 4, 12, 4);
    DeviceCapacity listed = new DeviceCapacity(16, 2, List.of(2L, 8L), 0, Long.MAX_VALUE, 1);

    assertThat(LongStream.of(1, 4, 5, 12, 13).map(stepped::portionFor))
        .containsExactly(4L, 4L, 8L, 12L, Long.MAX_VALUE);
    assertThat(LongStream.of(2, 3, 9).map(listed::portionFor))
        .containsExactly(2L, 8L, Long.MAX_VALUE);
  }

  @Test
  void aSharedDeviceTakesItsCountersOnce() {
    Map<String, Long> card = Map.of("card", 1L);
    List<DeviceSpec> devices =
        List.of(
            device("whole", Map.of("model", "whole"), card),
            shareable("parts", DeviceCapacity.of(10), card));
    cluster.put(node("a", new NodeDevices(devices, card, Set.of(), List.of())));
    cluster.start(of("small", 2), share(4));
    cluster.start(of("third", 1), share(4));
    cluster.start(of("whole", 1), wish(1, "whole"));

    assertThat(cluster.held()).extracting(DeviceHolding::device).containsExactly("parts", "parts");
  }

  @Test
  void onlyTheHolderOfTheWantedDeviceIsEvicted() {
    cluster.put(node("a", "A100", "H100", "A100"));
    List.of("x", "y", "z").forEach(name -> cluster.start(of(name, 1), wish(1)));
    cluster.start(of("urgent", 1).priority(1), wish(1, "H100"));
    world.settle();

    assertThat(world.evictor().evicted()).containsExactly("y-0");
    assertThat(cluster.devicesOf("urgent")).containsExactly("a/1");
  }

  @Test
  void aSharedClaimIsFreedOnlyWithItsLastUser() {
    cluster.put(node("a", "H100"));
    ClaimWish common = wish("test/common", List.of(), request(ask("gpu", 1, Map.of())));
    cluster.start(of("low", 1), common);
    cluster.start(gang("firm").pods(1, pod("").notPreemptable()), common);
    cluster.start(of("urgent", 1).priority(1), wish(1));
    world.settle();

    assertThat(world.nodesOf("firm")).containsExactly("a");
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void smallJobsDoNotStarveAGangOfTheDevicesThatItNeeds() {
    world.configure(PolicyDraft.withoutEviction());
    cluster.put(node("a", "H100", "H100", "A100", "A100"));
    List.of("x", "y").forEach(name -> cluster.start(of(name, 1), wish(1, "H100")));
    cluster.start(of("large", 2), wish(1, "H100"));
    world.finish("x");
    cluster.start(of("small", 1), wish(1, "H100"));
    cluster.start(of("other", 1), wish(1, "A100"));

    assertThat(world.nodesOf("small")).isEmpty();
    assertThat(world.nodesOf("other")).hasSize(1);
    world.finish("y");
    assertThat(world.nodesOf("large")).hasSize(2);
  }

  @Test
  void aSearchWithNoEndInSightGivesUp() {
    cluster.put(node("a", Collections.nCopies(20, "H100").toArray(String[]::new)));
    cluster.put(node("b", "A100"));
    ClaimWish.Request[] requests =
        IntStream.range(0, 21)
            .mapToObj(number -> request(ask("r" + number, 1, Map.of())))
            .toArray(ClaimWish.Request[]::new);
    cluster.start(of("greedy", 1), wish(null, List.of(), requests));
    world.settle();

    assertThat(world.reason("greedy")).contains("no free devices that meet all its requests");
  }

  @Test
  void aLongSearchIsMadeOnceForLikeNodesAndAnewForOthers() {
    DeviceLedger ledger = new DeviceLedger();
    List<String> names = List.of("a", "b", "c");
    List<Devices> nodes = names.stream().map(name -> manyDevices(name, ledger)).toList();
    // Every choice of two that has the first device is tried before one that leaves it.
    ClaimWish hard =
        wish(
            null,
            List.of(),
            request(ask("any", 2, Map.of())),
            request(ask("rare", 1, Map.of(), "H100")),
            request(ask("last", 1, Map.of(), "A100")));
    ledger.count(
        hard,
        List.of(new Allocation(List.of(new DeviceHolding("c/1", null)), Resources.NONE, false)),
        1);

    assertThat(nodes.getFirst().fit(hard)).isTrue();

    assertThat(
            ledger
                .precedents()
                .recall(hard, nodes.get(1), new Draft(ledger, NodeDevices.NONE), List::of))
        .hasSize(4);
    assertThat(nodes.get(1).forecast(hard).getFirst().holdings())
        .extracting(DeviceHolding::device)
        .containsExactly("b/1", "b/2", "b/0", "b/3");
    assertThat(nodes.get(2).forecast(hard).getFirst().holdings())
        .extracting(DeviceHolding::device)
        .containsExactly("c/2", "c/3", "c/0", "c/4");
  }

  @Test
  void aSharerWhosePayerEndsBeforeItIsBoundIsHeldToItsOwnQueuesLimit() {
    world.queue("poor", 1, ClaimDrafts.GPUS + "=0");
    cluster.put(node("a", "H100"));
    ClaimWish common = wish("test/common", List.of(), request(ask("gpu", 1, Map.of())));
    cluster.start(of("payer", 1), common);
    cluster.submit(of("guest", 1).queue("poor"), common);
    world.decide();
    assertThat(world.scheduler().nominated()).containsOnlyKeys("guest-0");

    world.finish("payer");
    world.settle();

    assertThat(world.nodesOf("guest")).isEmpty();
    assertThat(world.reason("guest")).contains("poor", ClaimDrafts.GPUS);
  }

  private static Devices manyDevices(String node, DeviceLedger ledger) {
    String[] models =
        IntStream.range(0, 300).mapToObj(at -> at == 0 ? "H100" : "A100").toArray(String[]::new);
    Devices devices = new Devices(ledger);
    devices.describe(node(node, models).devices());
    return devices;
  }

  private static GangDraft of(String name, int pods) {
    return gang(name).pods(pods, pod(""));
  }

  private static ClaimWish share(long memory) {
    return wish(null, List.of(), request(ask("gpu", 1, Map.of("memory", memory))));
  }
}
