package io.merapi.engine;

import static io.merapi.engine.world.CardDraft.node;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.CardWish.Ask;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CardEvictionTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void victimsAreChosenSoThatOneCardComesFree() {
    world.put(node("a", 10, 10));
    world.start(gang("firm").pods(1, pod("").sharing(5).notPreemptable()));
    List.of("beside", "x", "y")
        .forEach(name -> world.start(gang(name).pods(1, pod("").sharing(5))));
    world.start(gang("high").priority(1).pods(1, pod("").sharing(10)));
    world.settle();

    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("x-0", "y-0");
    assertThat(world.cardsOf("high")).containsExactly("a/1");
  }

  @Test
  void nobodyIsEvictedWhereOnlyTheTotalsWouldAddUp() {
    world.put(node("a", 10, 10));
    world.start(gang("firm").pods(2, pod("").sharing(3).onACardApart().notPreemptable()));
    world.start(gang("low").pods(2, pod("").sharing(7)));
    world.start(gang("high").priority(1).pods(1, pod("").sharing(8)));
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aQueueReclaimsItsShareOfTheCardsMemory() {
    world.put(node("a", 10, 10));
    world.put(queue("borrower"));
    world.put(queue("owner"));
    world.start(gang("lent").queue("borrower").pods(4, pod("").sharing(5)).minMember(1));
    world.start(gang("due").queue("owner").pods(2, pod("").sharing(5)));
    world.settle();

    assertThat(world.cardsOf("due")).hasSize(2);
    assertThat(world.cardsOf("lent")).hasSize(2);
  }

  @Test
  void aWholeCardIsReclaimedThoughItIsLargerThanTheSmallest() {
    world.put(node("a", 10, 10, 10, 10));
    world.put(queue("borrower"));
    world.put(queue("owner"));
    world.start(gang("own").queue("owner").pods(1, pod("").sharing(10)));
    world.start(
        gang("lent").queue("borrower").pods(8, pod("").sharing(5).controlled()).minMember(1));
    PrimitiveIterator.OfLong delays = LongStream.iterate(0, delay -> delay + 10_000).iterator();
    world.evictor().stopAfter(delays::nextLong);
    world.start(gang("due").queue("owner").pods(1, pod("").sharing(new Ask(1, 0, 100, 0))));
    world.settle();

    assertThat(world.cardsOf("due")).hasSize(1);
    assertThat(world.evictor().evicted()).hasSize(2).allMatch(name -> name.startsWith("lent"));
  }

  @Test
  void aWholeCardThatIsBeyondTheQueuesShareIsNotReclaimed() {
    world.put(node("a", 10));
    world.put(queue("borrower"));
    world.put(queue("owner"));
    world.start(gang("lent").queue("borrower").pods(2, pod("").sharing(5)).minMember(1));
    world.start(gang("due").queue("owner").pods(1, pod("").sharing(new Ask(1, 0, 100, 0))));
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aSickCardIsNoPartOfWhatQueuesShare() {
    world.put(node("a", 10, 10, 10).withdrawn(2, null));
    world.put(queue("borrower"));
    world.put(queue("owner"));
    world.start(gang("lent").queue("borrower").pods(2, pod("").sharing(10)).minMember(1));
    world.start(gang("due").queue("owner").pods(1, pod("").sharing(10)));
    world.settle();

    assertThat(world.cardsOf("due")).hasSize(1);
  }

  @Test
  void aPodThatAsksForNoCoresMustStillPreemptOnACardThatHasNoneLeft() {
    world.put(node("a", 10));
    world.start(gang("low").pods(2, pod("").sharing(new Ask(1, 2, 0, 50))).minMember(1));
    world.start(gang("high").priority(1).pods(1, pod("").sharing(2)));
    world.settle();

    assertThat(world.cardsOf("high")).hasSize(1);
    assertThat(world.evictor().evicted()).hasSize(1);
  }

  @Test
  void aReservationKeepsItsCardAndLeavesTheNodesOthersOpen() {
    world.configure(PolicyDraft.withoutEviction());
    world.put(node("a", 10, 10));
    world.start(gang("short").pods(1, pod("").sharing(7).activeDeadline(10 * MINUTE)));
    world.start(gang("long").pods(1, pod("").sharing(4)));
    world.start(gang("whole").pods(1, pod("").sharing(10)));
    world.start(gang("small").pods(1, pod("").sharing(3)));

    assertThat(world.cardsOf("short")).containsExactly("a/0");
    assertThat(world.cardsOf("small")).containsExactly("a/1");

    world.finish("short");
    assertThat(world.cardsOf("whole")).containsExactly("a/0");
  }

  @Test
  void podsOnAFailedCardStayUnlessTheOperatorSaysOtherwise() {
    startOnACardThatFails();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void podsOnAFailedCardAreEvictedIfTheyWillBeMadeAgain() {
    world.configure(evicting());
    startOnACardThatFails();

    assertThat(world.evictor().evicted()).containsExactly("job-0");
    assertThat(world.cardsOf("job")).containsExactly("a/1");
    assertThat(orders().getFirst().victims().getFirst().message())
        .isEqualTo("as its card a/0 has failed: Xid 79");
  }

  @Test
  void aCardThatIsWithdrawnWithoutAFaultEvictsNobody() {
    world.configure(evicting());
    world.put(node("a", 10));
    world.start(gang("job").pods(1, pod("").sharing(4).controlled()));
    world.put(node("a", 10).withdrawn(0, null));
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aDryRunNamesAPodOnAFailedCardOnce() {
    world.configure(evicting().evictionMode(EvictionPolicy.Mode.DRY_RUN));
    startOnACardThatFails();

    assertThat(world.evictor().evicted()).isEmpty();
    assertThat(orders()).singleElement().matches(Decision.Evict::dryRun);
  }

  @Test
  void aBudgetHoldsAPodOnAFailedCardUntilItAllows() {
    world.configure(evicting());
    world.budget("budget", "app=job", 0);
    startOnACardThatFails();
    assertThat(orders()).isEmpty();

    world.budget("budget", "app=job", 1);
    world.settle();
    assertThat(world.evictor().evicted()).containsExactly("job-0");
  }

  private void startOnACardThatFails() {
    world.put(node("a", 10, 10));
    world.start(
        gang("job").pods(1, pod("").sharing(4).labelled("app=job").controlled().notPreemptable()));
    world.start(gang("bare").pods(1, pod("").sharing(4)));
    world.start(gang("elsewhere").pods(1, pod("").sharing(4).controlled()));
    world.put(node("a", 10, 10).withdrawn(0, "Xid 79"));
    world.settle();
  }

  private static PolicyDraft evicting() {
    return PolicyDraft.shipped().with(Policy.Feature.EVICT_ON_CARD_FAULT);
  }

  private List<Decision.Evict> orders() {
    return world.takeDecisions().stream()
        .filter(Decision.Evict.class::isInstance)
        .map(Decision.Evict.class::cast)
        .toList();
  }
}
