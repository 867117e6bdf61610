package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatusBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.cli.trace.Machine;
import io.merapi.cli.trace.Need;
import io.merapi.engine.spec.CardWish;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes the Nodes of a list, as the kubelet and a GPU daemon would publish them. */
final class Machines {
  static final String WHOLE_GPUS = "nvidia.com/gpu";

  /** In MiB. A thousandth of it is whole. */
  static final int CARD_MEMORY = 16_000;

  /** As in the experiment of Weng et al. */
  private static final int MOST_PODS = 1_001;

  private Machines() {}

  /** The brackets keep A10 from matching A100. */
  static String markOf(String model) {
    return "[" + model + "]";
  }

  static Node nodeOf(Machine machine, int position, boolean sharesCards) {
    Map<String, Quantity> size = new HashMap<>();
    size.put("cpu", new Quantity(machine.cpuMilli() + "m"));
    size.put("memory", new Quantity(machine.memoryMebibytes() + "Mi"));
    size.put("pods", count(MOST_PODS));
    Node node = new Node();
    node.setMetadata(new ObjectMeta());
    node.getMetadata().setName(machine.name());
    node.getMetadata().setUid(machine.name());
    node.getMetadata().setLabels(Map.of("kubernetes.io/hostname", machine.name()));
    if (sharesCards) {
      VgpuResources names = VgpuResources.DEFAULT;
      size.put(names.number(), count((long) machine.gpus() * Need.WHOLE_GPU));
      size.put(names.memory(), count((long) machine.gpus() * CARD_MEMORY));
      size.put(names.cores(), count((long) machine.gpus() * CardWish.ALL_CORES));
      node.getMetadata().setAnnotations(Map.of(VgpuNames.REGISTER, registerOf(machine, position)));
    } else {
      size.put(WHOLE_GPUS, count(machine.gpus()));
    }
    node.setStatus(new NodeStatusBuilder().withAllocatable(size).build());
    return node;
  }

  static Quantity count(long count) {
    return new Quantity(Long.toString(count));
  }

  private static String registerOf(Machine machine, int position) {
    return Card.format(
        IntStream.range(0, machine.gpus())
            .mapToObj(index ->
                new Card(
                    "GPU-%d-%d".formatted(position, index),
                    Need.WHOLE_GPU,
                    CARD_MEMORY,
                    "NVIDIA-" + markOf(machine.model()),
                    true,
                    Card.SHARED_MODE))
            .toList());
  }
}
