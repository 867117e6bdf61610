package io.merapi.translate;

import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.NodeSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Names the model of a node's GPUs. */
public final class CardModels {
  /** Those of NVIDIA's and AMD's discovery, and then of the clouds. */
  private static final List<String> LABELS =
      List.of(
          "nvidia.com/gpu.product",
          "amd.com/gpu.product-name",
          "cloud.google.com/gke-accelerator",
          "karpenter.k8s.aws/instance-gpu-name",
          "k8s.amazonaws.com/accelerator");

  private CardModels() {}

  public static String of(CardSpec card) {
    return plain(card.model());
  }

  /** Of its whole GPUs. Empty if nothing says. */
  public static String on(NodeSpec node) {
    return Stream.of(
            LABELS.stream().map(node.labels()::get),
            node.cards().cards().stream().map(CardSpec::model),
            node.devices().devices().stream()
                .flatMap(device -> device.attributes().entrySet().stream())
                .filter(attribute -> attribute.getKey().endsWith("/productName"))
                .map(Map.Entry::getValue))
        .flatMap(names -> names)
        .filter(Objects::nonNull)
        .map(name -> plain(name.toString()))
        .findFirst()
        .orElse("");
  }

  /** As a label has it. Volcano's annotation names the maker twice. */
  private static String plain(String model) {
    return model.strip().replace(' ', '-').replaceFirst("^NVIDIA-(?=NVIDIA-|Tesla-)", "");
  }
}
