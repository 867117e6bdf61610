package io.merapi.engine.cluster;

import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Preferences.Company;
import java.util.List;
import java.util.Set;

/** The placed pods that would like some other pods near them, or not near them. */
public final class Hosts {
  private final SetMap<Company, Pod> byWish = new SetMap<>();

  public List<Company> wishesAbout(PodSpec guest) {
    return byWish.keys().stream().filter(wish -> wish.term().matches(guest)).toList();
  }

  public Set<Pod> holdersOf(Company wish) {
    return byWish.get(wish);
  }

  void count(Pod pod, int sign) {
    for (Company wish : pod.shape().spec().preferences().company()) {
      if (sign > 0) {
        byWish.add(wish, pod);
      } else {
        byWish.remove(wish, pod);
      }
    }
  }
}
