package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.inquiry.Inquiries;
import io.merapi.engine.inquiry.Remedies;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.world.Observer;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CuriosityTest {
  private static final int ONE_ROUND_IN = 12;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("curiousSeeds", 12));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void questionsChangeNoDecision(int seed) {
    List<Explanation> answers = new ArrayList<>();

    List<Object> history = Runs.run(seed, world -> world.observe(askerOf(world, answers)));

    assertThat(answers).isNotEmpty();
    List<Object> undisturbed = Runs.run(seed);
    for (int step = 0; step < Math.min(history.size(), undisturbed.size()); step++) {
      assertThat(history.get(step)).as("step %d", step).isEqualTo(undisturbed.get(step));
    }
    assertThat(history.size()).isEqualTo(undisturbed.size());
  }

  private static Observer askerOf(World world, List<Explanation> answers) {
    Random random = new Random(0);
    return new Observer() {
      @Override
      public void decided(List<Decision> decisions) {
        if (random.nextInt(ONE_ROUND_IN) == 0) {
          world
              .engine()
              .overview()
              .groups()
              .forEach(group -> ask(world.engine().inquiries(), group.ref(), answers));
        }
      }
    };
  }

  private static void ask(Inquiries inquiries, GroupRef group, List<Explanation> answers) {
    Explanation answer = inquiries.explain(group, null);
    answers.add(answer);
    var _ = Remedies.of(answer, (variant, mayEvict) -> inquiries.tryOut(variant, group, mayEvict));
    answers.add(inquiries.explain(answer.waiting()));
  }
}
