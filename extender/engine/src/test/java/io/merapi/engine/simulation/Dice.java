package io.merapi.engine.simulation;

import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All the chance in one run, drawn from its seed. */
final class Dice {
  static final long MINUTE = 60_000;

  private static final int ONE_IN_WITH_BOTH_LANES = 3;

  private final Random random;
  private final Set<Flavour> flavours = EnumSet.allOf(Flavour.class);

  /** Apart from the rest, so that a seed's cluster is the same in any lane. */
  private final @Nullable Random lanes;

  Dice(int seed) {
    lanes = seed % ONE_IN_WITH_BOTH_LANES == 0 ? new Random(seed) : null;
    // Random's first draws from neighbouring seeds are alike.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    flavours.removeIf(_ -> random.nextInt(5) >= 2);
  }

  Random random() {
    return random;
  }

  Set<Flavour> flavours() {
    return flavours;
  }

  boolean has(Flavour flavour) {
    return flavours.contains(flavour);
  }

  boolean takesTheDirectLane() {
    return lanes != null && lanes.nextInt(3) > 0;
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  void sometimes(int odds, Runnable action) {
    if (oneIn(odds)) {
      action.run();
    }
  }

  /** Both ends included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  @SafeVarargs
  final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> void withAny(Collection<T> choices, Consumer<T> action) {
    if (!choices.isEmpty()) {
      action.accept(List.copyOf(choices).get(random.nextInt(choices.size())));
    }
  }

  /** A test that passes about one name in so many, and always the same ones. */
  Predicate<String> someNames(int odds) {
    long salt = random.nextLong();
    return name -> new Random(name.hashCode() * salt).nextInt(odds) == 0;
  }
}
