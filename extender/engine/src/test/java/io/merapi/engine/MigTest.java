package io.merapi.engine;

import static io.merapi.engine.world.CardDraft.node;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish.Ask;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.Layouts;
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

class MigTest {
  private static final long MINUTE = 60_000;
  private static final CardLayout H100 = Layouts.sevenths(10, List.of());

  private final World world = new World();

  @ParameterizedTest
  @CsvSource({
    "10, 0, 0, 1g.10gb@6",
    "11, 0, 14, 1g.20gb@6",
    "1, 0, 15, 2g.20gb@4",
    "21, 0, 0, 3g.40gb@4",
    "1, 0, 43, 4g.40gb@0",
    "41, 0, 0, 7g.80gb@0",
    "1, 0, 58, 7g.80gb@0",
    "0, 12, 0, 1g.10gb@6",
    "0, 50, 0, 3g.40gb@4",
    "0, 100, 0, 7g.80gb@0"
  })
  void theSmallestProfileGoesWhereTheLargestStayPossible(
      long memory, int percentage, int cores, String cut) {
    world.put(node("a").mig(H100));

    start("one", pod("").sharing(new Ask(1, memory, percentage, cores)));

    assertThat(world.cutsOf("one")).containsExactly("a/0 " + cut);
  }

  @Test
  void aLargerInstanceIsCutWhereTwoHaveEndedWhileTheThirdRunsOn() {
    world.put(node("a").mig(H100));
    start("three", pod("").sharing(40));
    start("two", cores(28));
    start("one", pod("").sharing(10));
    start("four", cores(57));
    assertThat(world.cutsOf("four")).isEmpty();

    world.restart();
    world.finish("two");
    world.finish("one");

    assertThat(world.cutsOf("three")).containsExactly("a/0 3g.40gb@4");
    assertThat(world.cutsOf("four")).containsExactly("a/0 4g.40gb@0");
  }

  @Test
  void packingSparesTheCardThatCouldTakeALargerProfileThoughItIsFuller() {
    world.put(node("a").mig(H100).mig(H100));
    stranger("half", H100.profiles().get(3).shareOf(card(0), 4));
    stranger("left", H100.profiles().getFirst().shareOf(card(1), 0));

    start("small", pod("").sharing(10));

    assertThat(world.cutsOf("small")).containsExactly("a/1 1g.10gb@1");
  }

  @Test
  void spreadingTakesTheEmptiestCardAndTheBestPlaceOnIt() {
    world.configure(PolicyDraft.shipped().with(Policy.Feature.SPREAD_CARDS));
    world.put(node("a").mig(H100).mig(H100));

    world.start(gang("pair").pods(2, pod("").sharing(40)));

    assertThat(world.cutsOf("pair")).containsExactlyInAnyOrder("a/0 3g.40gb@4", "a/1 3g.40gb@4");
  }

  @Test
  void aGangFillsACardThatOnlyOneChoiceOfPlacesFills() {
    world.put(node("a").mig(H100));

    // By their CPUs the small ones go first, and their best places would split both halves.
    world.start(gang("all").pods(4, pod("cpu=15").sharing(10)).pods(1, pod("").sharing(40)));

    assertThat(world.cutsOf("all")).hasSize(5).contains("a/0 3g.40gb@4");
  }

  @Test
  void aQueueIsChargedAndLimitedByWhatIsCut() {
    world.put(node("a").mig(H100).mig(H100));
    world.put(queue("team").capability(CardDraft.CORES + "=90"));

    world.start(gang("job").queue("team").pods(3, pod("").sharing(21)).minMember(1));
    world.settle();

    assertThat(world.store().queueReports.get("team").allocated().amounts())
        .contains(entry(CardDraft.MEMORY, 80L), entry(CardDraft.CORES, 84L));
    assertThat(reason("job")).contains("it needs 42", "capability of 90 with 84 in use");
  }

  @Test
  void theModeChoosesTheCardAndWithoutOneEitherWillDo() {
    world.put(node("cut").mig(H100));
    world.put(node("shared", 80));

    start("mig", inMode(CardRule.Mode.MIG, 40));
    start("software", inMode(CardRule.Mode.SOFTWARE, 40));
    world.start(gang("either").pods(2, pod("").sharing(40)));
    world.finish("software");
    start("waiting", inMode(CardRule.Mode.MIG, 10));

    assertThat(world.cardsOf("mig")).containsExactly("cut/0");
    assertThat(world.cardsOf("either")).containsExactlyInAnyOrder("cut/0", "shared/0");
    assertThat(reason("waiting"))
        .contains("no card in MIG mode", "no card with the slices free for MIG profile 1g.10gb");
  }

  @Test
  void instancesStayWithinOneOfTheGeometries() {
    world.put(
        node("a").mig(Layouts.sevenths(10, List.of(Map.of("3g.40gb", 2), Map.of("2g.20gb", 3)))));

    start("small", pod("").sharing(1));
    start("half", pod("").sharing(40));
    start("whole", pod("").sharing(new Ask(1, 41, 0, 10)));

    assertThat(world.cutsOf("small")).containsExactly("a/0 2g.20gb@0");
    assertThat(reason("half")).contains("allowed geometries have MIG profile 3g.40gb beside");
    assertThat(reason("whole"))
        .contains(
            "asks for 41 volcano.sh/vgpu-memory and 10% of the cores on one card",
            "the largest MIG profile is 3g.40gb, with 40 volcano.sh/vgpu-memory and 42% of");
  }

  @Test
  void aVariantIsCutOnlyWhereNoPlainProfileIsAllowedAndNoMoreOftenThanTheCardCan() {
    world.put(node("a").mig(Layouts.sevenths(10, List.of(Map.of("1g.10gb+me", 7)))));

    world.start(gang("media").pods(2, pod("").sharing(1)).minMember(1));

    assertThat(world.cutsOf("media")).containsExactly("a/0 1g.10gb+me@0");
  }

  @Test
  void theLargestProfileIsNamedThoughMinResourcesAlreadyKeepTheGangOut() {
    world.put(node("a").mig(H100));

    world.start(gang("huge").minResources(CardDraft.MEMORY + "=81").pods(1, pod("").sharing(81)));

    assertThat(reason("huge")).contains("of 80 in all", "the largest MIG profile is 7g.80gb");
  }

  @Test
  void fragmentationIsNamed() {
    world.put(node("a").mig(H100));
    stranger("left", H100.profiles().getFirst().shareOf(card(0), 0));
    stranger("right", H100.profiles().getFirst().shareOf(card(0), 4));

    start("half", pod("").sharing(40));

    assertThat(reason("half")).contains("MIG profile 3g.40gb, as the free slices are fragmented");
  }

  @Test
  void blockedSlicesAreLeftAloneUntilTheyAreFree() {
    world.put(node("a").mig(H100).blocked(0, 0b1000_0000));
    start("first", pod("").sharing(40));
    start("second", pod("").sharing(40));
    assertThat(world.cutsOf("first")).containsExactly("a/0 3g.40gb@0");
    assertThat(reason("second")).contains("slices that its node reports as blocked");

    world.put(node("a").mig(H100));
    world.runFor(0);

    assertThat(world.cutsOf("second")).containsExactly("a/0 3g.40gb@4");
  }

  @Test
  void slicesThatAreBothGrantedAndBlockedCountOnceAndAreNotWorthAnEviction() {
    world.put(node("a").mig(H100));
    start("old", pod("").sharing(40));
    world.put(node("a").mig(H100).blocked(0, 0b1111_0000));

    start("beside", pod("").sharing(40).notPreemptable());
    world.start(gang("high").priority(1).pods(1, pod("").sharing(40)));
    world.settle();

    assertThat(world.cutsOf("beside")).containsExactly("a/0 3g.40gb@0");
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aPlanMovesOffSlicesThatBecomeBlocked() {
    world.put(node("a").mig(H100));
    world.submit(gang("planned").pods(1, pod("").sharing(40)));
    world.pass(0);

    world.put(node("a").mig(H100).blocked(0, 0b0001_0000));
    world.settle();

    assertThat(world.cutsOf("planned")).containsExactly("a/0 3g.40gb@0");
  }

  @Test
  void aGrantInAnUnknownPlaceTakesTheWholeCard() {
    world.put(node("a").mig(H100).mig(H100));
    stranger("volcano", new CardShare("a/0", 10, 0));

    start("new", pod("").sharing(10));

    assertThat(world.cardsOf("new")).containsExactly("a/1");
  }

  @Test
  void onlyThoseOnTheWinnersSlicesAreEvicted() {
    world.put(node("a").mig(H100));
    IntStream.range(0, 7).forEach(index -> start("low" + index, pod("").sharing(10)));

    world.start(gang("high").priority(1).pods(1, cores(42)));
    world.settle();

    // The upper half has one instance fewer, as none can begin on the last slice.
    assertThat(world.cutsOf("high")).containsExactly("a/0 3g.40gb@4");
    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("low0-0", "low1-0", "low2-0");
  }

  @Test
  void aQueueReclaimsFromACardThatIsFullThoughMemoryIsLeftOver() {
    world.put(node("a").mig(H100));
    world.put(queue("borrower"));
    world.put(queue("owner"));
    PodDraft seventh = pod("").sharing(new Ask(1, 10, 0, 14));
    world.start(gang("lent").queue("borrower").pods(7, seventh).minMember(1));

    world.start(gang("due").queue("owner").pods(1, seventh));
    world.settle();

    assertThat(world.cutsOf("due")).hasSize(1);
    assertThat(world.evictor().evicted()).hasSize(1);
  }

  @Test
  void aReservationKeepsItsSlicesAndLeavesTheCardsOthersOpen() {
    world.configure(PolicyDraft.withoutEviction());
    world.put(node("a").mig(H100));
    start("gone", pod("").sharing(40));
    start("short", pod("").sharing(10).activeDeadline(10 * MINUTE));
    world.finish("gone");
    start("four", cores(57));

    world.start(gang("small").pods(4, pod("").sharing(10)).minMember(1));
    world.finish("short");

    assertThat(world.cutsOf("small"))
        .containsExactlyInAnyOrder("a/0 1g.10gb@4", "a/0 1g.10gb@5", "a/0 1g.10gb@6");
    assertThat(world.cutsOf("four")).containsExactly("a/0 4g.40gb@0");
  }

  private void start(String name, PodDraft pod) {
    world.start(gang(name).pods(1, pod));
  }

  private void stranger(String name, CardShare share) {
    world.put(
        Store.granted(
            pod("").sharing(share.memory()).runningOn("a").build(name, null),
            new Grant(List.of(List.of(share)))));
  }

  private CardSpec card(int position) {
    return world.store().nodes.get("a").cards().cards().get(position);
  }

  private static PodDraft cores(int cores) {
    return pod("").sharing(new Ask(1, 1, 0, cores));
  }

  private static PodDraft inMode(CardRule.Mode mode, long memory) {
    Set<String> none = Set.of();
    return pod("").sharing(memory).onCards(new CardRule(none, none, none, none, mode));
  }

  private String reason(String group) {
    world.settle();
    return world.reason(group);
  }
}
