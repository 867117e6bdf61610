package io.merapi.engine.world;

import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import java.util.List;
import java.util.Map;

/** NVIDIA's placement tables, with so much memory in each slice. */
public final class Layouts {
  private Layouts() {}

  /** As on an A100 or H100. With 10 in a slice, the profiles are 1g.10gb to 7g.80gb. */
  public static CardLayout sevenths(long slice, List<Map<String, Integer>> geometries) {
    List<Integer> anywhere = List.of(0, 1, 2, 3, 4, 5, 6);
    return CardLayout.of(
        8,
        List.of(
            new CardProfile("1g." + slice + "gb+me", slice, 14, 1, 1, anywhere),
            profile(1, 7, 1, slice, anywhere),
            profile(2, 7, 2, slice, List.of(0, 2, 4)),
            profile(1, 7, 2, slice, List.of(0, 2, 4, 6)),
            profile(4, 7, 4, slice, List.of(0)),
            profile(3, 7, 4, slice, List.of(0, 4)),
            profile(7, 7, 8, slice, List.of(0))),
        geometries);
  }

  /** As on an A30. */
  public static CardLayout quarters(long slice) {
    return CardLayout.of(
        4,
        List.of(
            profile(1, 4, 1, slice, List.of(0, 1, 2, 3)),
            profile(2, 4, 2, slice, List.of(0, 2)),
            profile(4, 4, 4, slice, List.of(0))),
        List.of());
  }

  private static CardProfile profile(
      int compute, int allCompute, int size, long slice, List<Integer> starts) {
    return new CardProfile(
        "%dg.%dgb".formatted(compute, size * slice),
        size * slice,
        100 * compute / allCompute,
        size,
        starts.size(),
        starts);
  }
}
