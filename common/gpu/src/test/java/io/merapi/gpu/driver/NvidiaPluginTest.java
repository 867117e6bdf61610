package io.merapi.gpu.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.gpu.inventory.Gpu;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NvidiaPluginTest {
  private static final List<Gpu> CARDS =
      IntStream.range(0, 3)
          .mapToObj(at ->
              new Gpu("GPU-" + at, at, at, "NVIDIA A30", 1 << 30, "", OptionalInt.empty(), false))
          .toList();

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
          by UUID,                   2, GPU-0 GPU-2,       GPU-0 GPU-2
          time slices,               2, GPU-1::0 GPU-1::1, GPU-1
          a pod outlives the plugin, 0, GPU-1,             GPU-1
          by index,                  1, 0,                 GPU-0 GPU-1 GPU-2
          one device is not named,   2, GPU-0,             GPU-0 GPU-1 GPU-2
          MIG instances,             1, MIG-7,             ''
          """)
  void findsTheCardsThatItHas(String name, long capacity, String ids, String cards) {
    Map<String, String> claims =
        NvidiaPlugin.claims(
            Map.of("nvidia.com/gpu", capacity),
            Map.of("nvidia.com/gpu", Set.of(ids.split(" "))),
            CARDS);

    assertThat(String.join(" ", new TreeSet<>(claims.keySet()))).isEqualTo(cards);
  }

  @ParameterizedTest
  @CsvSource({
    "nvidia.com/gpu, MIG-7",
    "nvidia.com/mig-1g.6gb, MIG-7",
    "nvidia.com/mig-1g.6gb, 0:1",
    "nvidia.com/mig-1g.6gb,"
  })
  void withOneInstanceItHasEveryCardInMigMode(String resource, String id) {
    Gpu cut = new Gpu("GPU-cut", 3, 3, "NVIDIA A30", 1 << 30, "", OptionalInt.empty(), true);

    assertThat(
            NvidiaPlugin.claims(
                Map.of(resource, 1L),
                id == null ? Map.of() : Map.of(resource, Set.of(id)),
                List.of(CARDS.getFirst(), cut)))
        .containsOnlyKeys("GPU-cut");
  }
}
