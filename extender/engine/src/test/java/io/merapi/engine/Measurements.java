package io.merapi.engine;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.HashMap;
import java.util.Map;

/** Stands in for the monitoring system. */
final class Measurements {
  private Measurements() {}

  /**
   * Takes percentages of CPU, such as {@code a=90,b=10}, or of memory too, as in {@code a=90/20}.
   */
  static void measure(World world, String text) {
    Map<String, MeasuredLoad> loads = new HashMap<>();
    Shorthand.labels(text)
        .forEach((node, figures) -> {
          String[] both = (figures + "/0").split("/", -1);
          loads.put(
              node,
              new MeasuredLoad(
                  Integer.parseInt(both[0]) / 100.0,
                  Integer.parseInt(both[1]) / 100.0,
                  world.now()));
        });
    world.apply(new Event.SetLoads(loads));
    world.runFor(0);
  }
}
