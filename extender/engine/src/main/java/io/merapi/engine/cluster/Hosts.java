package io.merapi.engine.cluster;

import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Preferences;
import java.util.Objects;
import java.util.function.BiConsumer;

/** The placed pods that would like some other pods near them, or not near them. */
public final class Hosts {
  private final SetMap<Preferences.Company, Pod> byWish = new SetMap<>();

  /** Gives each wish that is about this pod, with the node of each pod that has it. */
  public void forEachWishAbout(PodSpec guest, BiConsumer<Preferences.Company, Node> action) {
    for (Preferences.Company wish : byWish.keys()) {
      if (wish.term().matches(guest)) {
        byWish.get(wish).forEach(host -> action.accept(wish, Objects.requireNonNull(host.node())));
      }
    }
  }

  void count(Pod pod, int sign) {
    for (Preferences.Company wish : pod.shape().spec().preferences().company()) {
      if (sign > 0) {
        byWish.add(wish, pod);
      } else {
        byWish.remove(wish, pod);
      }
    }
  }
}
