package io.merapi.engine.simulation;

import io.merapi.engine.world.World;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Turns a seed into a run, which throws if a promise is broken. */
public final class Runs implements IntConsumer {
  private static final int ONE_IN_ABOUT_STARVATION = 4;

  /** A broken promise, or an engine that threw, and all that led to it. */
  static final class Failure extends AssertionError {
    final transient List<Object> history;

    Failure(String run, Throwable cause, List<Object> history) {
      super(run + ": " + cause, cause);
      this.history = history;
    }
  }

  @Override
  public void accept(int seed) {
    run(seed);
  }

  static boolean isAboutStarvation(int seed) {
    return seed % ONE_IN_ABOUT_STARVATION == 0;
  }

  /** Returns every event and decision. */
  static List<Object> run(int seed) {
    return run(seed, _ -> {});
  }

  static List<Object> run(int seed, Consumer<World> preparation) {
    Dice dice = new Dice(seed);
    World world = new World(dice.random());
    preparation.accept(world);
    boolean isAboutStarvation = isAboutStarvation(seed);
    try {
      if (isAboutStarvation) {
        new Starvation(world, dice).run();
      } else {
        new Simulation(world, dice).run();
      }
    } catch (AssertionError | RuntimeException cause) {
      String run =
          "seed %d with %s".formatted(seed, isAboutStarvation ? "starvation" : dice.flavours());
      throw new Failure(run, cause, world.history());
    }
    return world.history();
  }
}
