package io.merapi.gpu.cdi;

import io.merapi.gpu.inventory.Gpu;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A CDI spec by NVIDIA's container toolkit, whose edits are copied: one spec cannot name another.
 */
record ToolkitSpec(Path file, JsonNode spec) implements DriverEdits {
  static final String MEND = "run nvidia-ctk cdi generate";

  private static final Pattern LIBCUDA = Pattern.compile(".*/libcuda\\.so\\.(\\d+(\\.\\d+)+)");
  private static final Pattern CARD_NODE = Pattern.compile("/dev/nvidia\\d+");
  private static final String UVM_NODE = "/dev/nvidia-uvm";
  private static final Set<String> CONTROL_NODES =
      Set.of("/dev/nvidiactl", UVM_NODE, "/dev/nvidia-uvm-tools", "/dev/nvidia-modeset");

  String kind() {
    return spec.path("kind").asString("");
  }

  /** Why CUDA would not work in a container with these edits, if so. */
  Optional<String> flaw(String loadedDriver) {
    String described = driverVersion().orElse(loadedDriver);
    if (!described.equals(loadedDriver)) {
      return Optional.of(
          "the CDI spec %s is for driver %s, but %s is loaded: %s"
              .formatted(file, described, loadedDriver, MEND));
    }
    // That node appears at CUDA's first use, and the toolkit leaves out what it does not find.
    return spec.findValues("deviceNodes").stream()
            .flatMap(JsonNode::valueStream)
            .anyMatch(node -> path(node).equals(UVM_NODE))
        ? Optional.empty()
        : Optional.of(
            "the CDI spec %s lacks %s, which CUDA needs: run nvidia-modprobe -u -c=0, then %s"
                .formatted(file, UVM_NODE, MEND));
  }

  /** The version of the driver whose libraries it mounts, if their names tell. */
  private Optional<String> driverVersion() {
    return spec.path("containerEdits")
        .path("mounts")
        .valueStream()
        .map(mount -> LIBCUDA.matcher(mount.path("hostPath").asString("")))
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .findFirst();
  }

  @Override
  public String version() {
    String own = spec.path("cdiVersion").asString("");
    return own.matches("|0\\.[0-4]\\..*") ? CdiDirectory.VERSION : own;
  }

  @Override
  public Edits common() {
    return new Edits().environment(VISIBLE_DEVICES, "void").add(spec.path("containerEdits"));
  }

  @Override
  public Edits forCards(List<Gpu> cards) {
    // CUDA images say "all", on which nvidia-container-runtime would add every other card.
    Edits edits = new Edits().environment(VISIBLE_DEVICES, "void");
    for (Gpu card : cards) {
      named(card).ifPresentOrElse(edits::add, () -> nodesFor(card).forEach(edits::deviceNode));
    }
    return edits;
  }

  @Override
  public Edits forInstances(List<String> uuids) {
    Edits edits = new Edits().environment(VISIBLE_DEVICES, "void");
    devicesNodes().filter(node -> CONTROL_NODES.contains(path(node))).forEach(edits::deviceNode);
    return edits;
  }

  @Override
  public Optional<String> gap(Gpu card) {
    Optional<JsonNode> named = named(card);
    List<String> cardNodes =
        named
            .map(edits -> edits.path("deviceNodes").valueStream())
            .orElseGet(() -> nodesFor(card))
            .map(ToolkitSpec::path)
            .filter(CARD_NODE.asMatchPredicate())
            .toList();
    return cardNodes.contains(nodeOf(card)) || (named.isPresent() && cardNodes.isEmpty())
        ? Optional.empty()
        : Optional.of(
            "the CDI spec %s does not describe it as it is now: %s".formatted(file, MEND));
  }

  private Optional<JsonNode> named(Gpu card) {
    return spec.path("devices")
        .valueStream()
        .filter(device -> device.path("name").asString("").equals(card.uuid()))
        .map(device -> device.path("containerEdits"))
        .findFirst();
  }

  /** For specs without UUIDs. The GPU Operator's has one device, with every node of the machine. */
  private Stream<JsonNode> nodesFor(Gpu card) {
    return devicesNodes()
        .filter(node -> path(node).equals(nodeOf(card)) || CONTROL_NODES.contains(path(node)));
  }

  private Stream<JsonNode> devicesNodes() {
    return spec.path("devices")
        .valueStream()
        .flatMap(device -> device.path("containerEdits").path("deviceNodes").valueStream())
        .distinct();
  }

  private static String nodeOf(Gpu card) {
    return "/dev/nvidia" + card.minor();
  }

  private static String path(JsonNode deviceNode) {
    return deviceNode.path("path").asString("");
  }
}
