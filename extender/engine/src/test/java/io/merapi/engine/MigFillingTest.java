package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish.Ask;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Layouts;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Gangs too large for brute force, which are known to fit as they were dealt from full cards. */
class MigFillingTest {
  private static final CardLayout H100 = Layouts.sevenths(10, List.of());

  private final World world = new World();
  private final Map<Ask, Integer> members = new LinkedHashMap<>();

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("fillingSeeds", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aMixedGangTakesAllThatOthersHaveLeftOfTheCards(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    PolicyDraft policy = PolicyDraft.withoutEviction();
    world.configure(random.nextBoolean() ? policy : policy.with(Policy.Feature.SPREAD_CARDS));
    for (int index = random.nextInt(1, 4); index > 0; index--) {
      String name = "node" + index;
      CardDraft node = CardDraft.node(name);
      IntStream.range(0, 4).forEach(_ -> node.mig(H100));
      world.put(node);
      node.build().cards().cards().forEach(card -> deal(name, card, random));
    }
    GangDraft gang = gang("all");
    // CPUs make some small ones look the largest.
    members.forEach((ask, count) -> gang.pods(count, pod("cpu=" + random.nextInt(3)).sharing(ask)));

    world.start(gang);
    world.settle();

    assertThat(world.cutsOf("all"))
        .as("the instances of %s", members)
        .hasSameSizeAs(gang.members());
  }

  /** Cuts the card at random until it is full. A quarter of the instances are others'. */
  private void deal(String node, CardSpec card, Random random) {
    List<CardShare> shares = new ArrayList<>();
    for (CardProfile profile : H100.profiles()) {
      profile.starts().forEach(start -> shares.add(profile.shareOf(card, start)));
    }
    Collections.shuffle(shares, random);
    int taken = 0;
    for (CardShare share : shares) {
      if ((share.cut().slices() & taken) == 0) {
        taken |= share.cut().slices();
        Ask ask = new Ask(1, share.memory(), 0, share.cores());
        if (random.nextInt(4) > 0) {
          members.merge(ask, 1, Integer::sum);
        } else {
          PodDraft other = pod("").sharing(ask).runningOn(node);
          world.put(
              Store.granted(
                  other.build(card.uuid() + "-" + share.cut().start(), null),
                  new Grant(List.of(List.of(share)))));
        }
      }
    }
  }
}
