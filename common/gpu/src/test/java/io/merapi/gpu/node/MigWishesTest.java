package io.merapi.gpu.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.gpu.inventory.Gpu;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigWishesTest {
  private static final List<Gpu> CARDS =
      IntStream.range(0, 2)
          .mapToObj(at ->
              new Gpu("GPU-" + at, at, at, "NVIDIA A30", 1 << 30, "", OptionalInt.empty(), false))
          .toList();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                 |       |       |
          on                 | true  | true  |
          ' Off , '          | false | false |
          1 = on             |       | true  |
          0=off, on          | false | true  |
          GPU-1=off, 1=on    |       | false |
          on, gpu-1=off      | true  | false |
          on, 2=off          |       |       | 2 is no card of this node
          on, 0:off          |       |       | "0:off" is not on, off, CARD=on or CARD=off
          true               |       |       | "true" is not on, off, CARD=on or CARD=off
          on, off            |       |       | it asks for both on and off
          """)
  void readsTheRequestWholeOrNotAtAll(String text, Boolean first, Boolean second, String defect) {
    Node node =
        new NodeBuilder()
            .withNewMetadata()
            .addToAnnotations(MigModes.ANNOTATION, text)
            .endMetadata()
            .build();

    MigWishes wishes = MigWishes.of(node, CARDS);

    assertThat(CARDS).map(card -> wishes.of(card).orElse(null)).containsExactly(first, second);
    assertThat(wishes.defect())
        .isEqualTo(
            Optional.ofNullable(defect)
                .map(words -> "the annotation merapi.io/mig-mode is not followed: " + words));
  }
}
