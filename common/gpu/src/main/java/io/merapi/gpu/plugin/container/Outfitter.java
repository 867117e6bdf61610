package io.merapi.gpu.plugin.container;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.plugin.offer.Survey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What one of the plugins gives a container. Calls may block, and may overlap. */
public interface Outfitter {
  /**
   * The container's grant, if it is one that this plugin may serve for its request.
   *
   * @throws IllegalArgumentException with words for the pod's owner
   */
  Grant check(Pod pod, String container, Survey survey);

  /**
   * Why no container can have the card now, if so. It is asked before a holder is recorded, and at
   * each start.
   */
  default Optional<String> obstacle(Gpu card, DriverEdits driver) {
    return Optional.empty();
  }

  /**
   * Makes ready what the holder was granted.
   *
   * @param cards its cards, in the order of their places on the bus
   * @return makes its edits, given a path for a file that ends with it
   * @throws RefusedException with words for the pod's owner
   */
  Function<Path, Edits> outfit(Holder holder, List<Gpu> cards, Survey survey, DriverEdits driver);

  /** Hears of each holder once. */
  default void welcome(Pod pod, Holder holder) {}

  /** How long a start waits for the runtime to read a spec that may be new. */
  default Duration settling() {
    return Duration.ZERO;
  }
}
