package io.merapi.engine;

import static io.merapi.engine.world.CardDraft.node;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardWish.Ask;
import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CardTest {
  private final World world = new World();

  @Test
  void twoOfThreeHalvesRunOnOneCardAndTheThirdFollows() {
    world.put(node("a", 24_576));
    List.of("x", "y", "z")
        .forEach(name -> world.submit(gang(name).pods(1, pod("").sharing(12_288))));
    world.settle();

    assertThat(world.cardsOf("x")).containsExactly("a/0");
    assertThat(world.cardsOf("y")).containsExactly("a/0");
    assertThat(reason("z")).contains("needs 12288 volcano.sh/vgpu-memory", "0 free");

    world.finish("x");
    assertThat(world.cardsOf("z")).containsExactly("a/0");
  }

  @Test
  void memoryThatIsFreeOnlyAcrossCardsHoldsNoPod() {
    world.put(node("a", 10, 10));
    world.start(gang("old").pods(2, pod("").sharing(6)));
    world.start(gang("new").pods(1, pod("").sharing(6)));

    assertThat(reason("new")).contains("1 node with no card with 6 volcano.sh/vgpu-memory free");
  }

  @Test
  void aPercentageIsWorkedOutForEachCard() {
    world.put(node("a", 81_559, 81_559, 81_559, 81_000, 81_559, 81_559, 81_559, 81_559));
    world.start(gang("all").pods(1, pod("").sharing(new Ask(8, 0, 100, 0))));

    assertThat(world.cardsOf("all")).hasSize(8);
    assertThat(allocated("default")).isEqualTo(7 * 81_559 + 81_000);
  }

  @Test
  void aQueueLimitCountsTheMemoryThatPercentagesComeTo() {
    world.put(node("a", 40_960));
    world.put(queue("team").capability(CardDraft.MEMORY + "=20000"));
    PodDraft fifth = pod("").sharing(new Ask(1, 0, 20, 0));
    List.of("x", "y", "z").forEach(name -> world.submit(gang(name).queue("team").pods(1, fifth)));
    world.settle();

    assertThat(allocated("team")).isEqualTo(2 * 8192);
    assertThat(reason("z")).contains("it needs 8192", "capability of 20000 with 16384 in use");

    world.finish("x");
    assertThat(world.cardsOf("z")).hasSize(1);
  }

  @Test
  void aPercentageTakesASmallerCardToStayWithinItsQueue() {
    world.put(node("large", 100));
    world.put(node("small", 20));
    world.put(queue("team").capability(CardDraft.MEMORY + "=30"));
    world.start(gang("half").queue("team").pods(2, pod("").sharing(new Ask(1, 0, 50, 0))));

    assertThat(world.cardsOf("half")).containsExactly("small/0", "small/0");
  }

  @ParameterizedTest
  @CsvSource({
    "60, 40, ",
    "60, 41, 41% of the cores free",
    "100, 0, any cores free",
    "0, 100, can have alone",
    "0, 99, "
  })
  void coresAreSharedAsInVolcano(int first, int second, String reason) {
    world.put(node("a", 10).card("other", 0, 0));
    world.start(gang("first").pods(1, pod("").sharing(new Ask(1, 1, 0, first))));
    world.start(gang("second").pods(1, pod("").sharing(new Ask(1, 1, 0, second))));

    assertThat(world.cardsOf("second")).hasSize(reason == null ? 1 : 0);
    if (reason != null) {
      assertThat(reason("second")).contains(reason);
    }
  }

  @Test
  void aCardServesNoMoreContainersThanItHasShares() {
    world.put(node("a").card("large", 100, 2).card("small", 4, 10));
    world.start(gang("many").pods(3, pod("").sharing(5)).minMember(1));

    assertThat(world.cardsOf("many")).containsExactly("a/0", "a/0");
    assertThat(reason("many")).contains("a share free");
  }

  @Test
  void packingFillsACardAndSpreadingTakesTheEmptiest() {
    world.put(node("a", 10, 10, 10));
    world.start(gang("packed").pods(2, pod("").sharing(2)));
    world.configure(PolicyDraft.shipped().with(Policy.Feature.SPREAD_CARDS));
    world.start(gang("spread").pods(2, pod("").sharing(2)));

    assertThat(world.cardsOf("packed")).containsExactly("a/0", "a/0");
    assertThat(world.cardsOf("spread")).containsExactlyInAnyOrder("a/1", "a/2");
  }

  @Test
  void aWeightCarriesSpreadingAcrossNodes() {
    world.put(node("a", 10));
    world.put(node("b", 10));
    NodeChoice choice =
        new NodeChoice(
            Map.of(NodeChoice.Score.BINPACK, 1, NodeChoice.Score.CARDS, 10),
            Map.of(),
            false,
            ResourceStrategy.NONE,
            Map.of(),
            Map.of(),
            DomainPacking.DEFAULT,
            true);
    world.configure(PolicyDraft.shipped().with(Policy.Feature.SPREAD_CARDS).nodeChoice(choice));
    world.start(gang("spread").pods(2, pod("").sharing(2)));

    assertThat(world.cardsOf("spread")).containsExactlyInAnyOrder("a/0", "b/0");
  }

  @Test
  void modelsAndUuidsChooseTheCard() {
    world.put(
        node("a")
            .card("NVIDIA-NVIDIA A30", 10, 10)
            .card("NVIDIA-Tesla T4", 10, 10)
            .card("NVIDIA-Tesla T4", 10, 10));
    Set<String> none = Set.of();
    world.start(
        gang("model")
            .pods(
                1,
                pod("")
                    .sharing(1)
                    .onCards(new CardRule(none, Set.of("a/1"), Set.of("TESLA"), none))));
    world.start(
        gang("uuid")
            .pods(1, pod("").sharing(1).onCards(new CardRule(Set.of("a/1"), none, none, none))));
    world.start(
        gang("neither")
            .pods(
                1,
                pod("").sharing(1).onCards(new CardRule(none, none, none, Set.of("A30", "T4")))));

    assertThat(world.cardsOf("model")).containsExactly("a/2");
    assertThat(world.cardsOf("uuid")).containsExactly("a/1");
    assertThat(reason("neither"))
        .contains("even when idle", "no card of the models or UUIDs that it allows");
  }

  @Test
  void membersThatAskToBeApartShareNoCard() {
    world.put(node("a", 10, 10));
    world.start(gang("apart").pods(3, pod("").sharing(1).onACardApart()).minMember(2));

    assertThat(world.cardsOf("apart")).containsExactlyInAnyOrder("a/0", "a/1");
    assertThat(reason("apart")).contains("that its gang's other members leave alone");
  }

  @Test
  void membersThatAskToBeApartAreScoredOnlyOnNodesWithCardsLeftForThem() {
    world.put(node("a", 10, 10));
    world.put(node("b", 10, 10));
    world.start(gang("job").pods(2, pod("").sharing(new Ask(2, 1, 0, 0)).onACardApart()));

    assertThat(world.cardsOf("job")).containsExactlyInAnyOrder("a/0", "a/1", "b/0", "b/1");
  }

  @Test
  void aGangStartsWhereOnlySomeMembersAskToBeApart() {
    world.put(node("a", 10, 10));
    world.start(gang("job").pods(1, pod("").sharing(6).onACardApart()).pods(1, pod("").sharing(2)));

    assertThat(world.cardsOf("job")).hasSize(2);
  }

  @Test
  void aPercentageTakesTheSmallerCardOfOneNodeToStayWithinItsQueue() {
    world.configure(PolicyDraft.shipped().with(Policy.Feature.SPREAD_CARDS));
    world.put(node("a", 100, 20));
    world.put(queue("team").capability(CardDraft.MEMORY + "=30"));
    world.start(gang("half").queue("team").pods(1, pod("").sharing(new Ask(1, 0, 50, 0))));

    assertThat(world.cardsOf("half")).containsExactly("a/1");
  }

  @Test
  void aPercentageStaysWithinTheNodesTotalWhichPodsWithoutCardsUseToo() {
    world.put(node("a", 10, 10));
    world.start(gang("odd").pods(1, CardDraft.MEMORY + "=10"));
    world.start(
        gang("job").pods(1, pod("").sharing(5)).pods(1, pod("").sharing(new Ask(1, 0, 100, 0))));

    assertThat(reason("job")).contains("too little volcano.sh/vgpu-memory in all");
  }

  @Test
  void containersThatFitOnlyOneByOneAreToldSo() {
    world.put(node("a", 100, 100, 100, 100));
    PodDraft crowd = pod("");
    IntStream.range(0, 9).forEach(container -> crowd.sharing(34 + container));
    world.start(gang("crowd").pods(1, crowd));

    assertThat(reason("crowd")).contains("no cards that hold all its containers together");
  }

  @Test
  void aContainerWithSeveralCardsGetsWellLinkedOnes() {
    world.put(node("a", 10, 10, 10, 10).islands(0, 1, 2, 3));
    world.put(node("b", 10, 10, 10, 10).islands(0, 1, 2, 1));
    world.start(gang("pair").pods(1, pod("").sharing(new Ask(2, 5, 0, 0))));

    assertThat(world.cardsOf("pair")).containsExactly("b/1", "b/3");
  }

  @Test
  void aGangOfPairsFitsWherePackingWouldStrandACard() {
    world.put(node("a", 10, 10, 10));
    world.start(gang("pairs").pods(3, pod("").sharing(new Ask(2, 5, 0, 0))));

    assertThat(world.cardsOf("pairs")).hasSize(6);
  }

  @Test
  void aMixedGangFitsWhereOnlyOneSplitOfItsCardsDoes() {
    world.put(node("a", 7, 7));
    world.start(gang("mixed").pods(2, pod("").sharing(3)).pods(4, pod("").sharing(2)));

    assertThat(world.cardsOf("mixed")).hasSize(6);
  }

  @Test
  void theContainersOfAPodAreFittedTogetherAndCountedAfterARestart() {
    world.put(node("a", 7, 7));
    world.start(
        gang("many")
            .pods(1, pod("").sharing(2).sharing(3).sharing(2).sharing(3).sharing(2).sharing(1)));
    world.restart();
    world.start(gang("two").pods(1, pod("").sharing(2)));
    world.start(gang("one").pods(1, pod("").sharing(1)));

    assertThat(world.cardsOf("many")).hasSize(6);
    assertThat(world.cardsOf("two")).isEmpty();
    assertThat(world.cardsOf("one")).hasSize(1);
  }

  @Test
  void aRequestThatNoCardCouldHoldSaysSoAndHoldsNothing() {
    world.put(node("a", 10, 12));
    world.start(gang("huge").pods(1, pod("").sharing(13)));
    world.start(gang("wide").pods(1, pod("").sharing(new Ask(3, 1, 0, 0))));

    assertThat(reason("huge"))
        .contains(
            "asks for 13 volcano.sh/vgpu-memory on one card, which no card can hold: the largest has 12");
    assertThat(reason("wide")).contains("1 node with fewer than 3 cards");
    assertThat(world.report("huge").booking()).isNull();
  }

  @Test
  void aNodeThatOffersNoCardSaysWhy() {
    world.put(node("a").problem("the driver is not loaded"));
    world.start(gang("waiting").pods(1, pod("").sharing(1)));

    assertThat(reason("waiting")).contains("no shared GPU (the driver is not loaded)");
  }

  @Test
  void aSickCardTakesNoPodUntilItIsWell() {
    world.put(node("a", 10, 4).withdrawn(0, "Xid 79"));
    world.start(gang("waiting").pods(1, pod("").sharing(8)));
    assertThat(world.cardsOf("waiting")).isEmpty();

    world.put(node("a", 10, 4));
    world.runFor(0);
    assertThat(world.cardsOf("waiting")).containsExactly("a/0");
  }

  @Test
  void aPlanMovesOffACardThatFallsSick() {
    world.put(node("a", 10, 10));
    world.submit(gang("planned").pods(1, pod("").sharing(8)));
    world.pass(0);
    world.put(node("a", 10, 10).withdrawn(0, "Xid 79"));
    world.settle();

    assertThat(world.cardsOf("planned")).containsExactly("a/1");
  }

  @Test
  void aGrantThatAnotherSchedulerMadeIsCounted() {
    world.put(node("a", 10, 10));
    world.submit(gang("planned").pods(1, pod("").sharing(8)));
    world.pass(0);
    Grant grant = new Grant(List.of(List.of(new CardShare("a/0", 5, 0))));
    world.put(Store.granted(pod("").sharing(5).runningOn("a").build("stranger", null), grant));
    world.settle();

    assertThat(world.cardsOf("planned")).containsExactly("a/1");
  }

  private String reason(String group) {
    world.settle();
    return world.reason(group);
  }

  private long allocated(String queue) {
    world.settle();
    return world.store().queueReports.get(queue).allocated().amounts().get(CardDraft.MEMORY);
  }
}
