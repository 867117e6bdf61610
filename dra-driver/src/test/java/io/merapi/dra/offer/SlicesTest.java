package io.merapi.dra.offer;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.resource.v1.CounterSet;
import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAttribute;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceCounterConsumption;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import io.merapi.dra.SimulatedNode;
import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.CardState;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.node.NodeSurvey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlicesTest {
  private static final Features ALL_GATES = new Features(34, true, true);

  @TempDir Path folder;
  private SimulatedNode node;
  private final List<DeviceName> held = new ArrayList<>();
  private Uses uses;
  private NodeSurvey survey;

  @AfterEach
  void close() {
    node.close();
  }

  @ParameterizedTest
  @CsvSource({
    "H100, 34, true",
    "H100, 34, false",
    "A30, 34, true",
    "X900, 34, true",
    "H100, 35, true",
    "X900, 35, true",
    "H100, 36, true"
  })
  void sixteenCardsStayWithinTheLimits(String model, int minor, boolean shares) throws Exception {
    node = new SimulatedNode(folder, model, 16, 14);

    List<ResourceSliceSpec> slices = slices(new Features(minor, true, shares), "all");

    assertThat(slices).allSatisfy(slice -> assertWithinLimits(slice, minor));
    assertThat(devices(slices).map(Device::getName))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[a-z0-9][a-z0-9-]{0,61}[a-z0-9]"));
    assertThat(gpus(slices).map(device -> DeviceName.parse(device.getName()).card()).distinct())
        .hasSize(16);
    assertThat(slices.stream().flatMap(slice -> slice.getSharedCounters().stream())).hasSize(14);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | true  | vgpu | 18 | 32 |
          true  | false | gpu  | 18 | 0  | DRAConsumableCapacity is off in the API server, so card 0 is offered whole
          false | true  | vgpu | 1  | 32 | DRAPartitionableDevices is off in the API server, so card 2 is offered only as its largest
          false | false | gpu  | 1  | 0  | is off
          """)
  void eachCardHasOneUseWhateverTheGates(
      boolean partitions, boolean shares, String first, int instances, int spacers, String fallback)
      throws Exception {
    node = new SimulatedNode(folder, "H100", 3, 1);

    List<ResourceSliceSpec> slices = slices(new Features(34, partitions, shares), "0");

    assertThat(typesOf(slices, 0)).containsExactly(first);
    assertThat(typesOf(slices, 1)).containsExactly("gpu");
    assertThat(typesOf(slices, 2)).hasSize(instances).containsOnly("mig");
    assertThat(devices(slices).takeWhile(device -> type(device).equals("spacer"))).hasSize(spacers);
    assertThat(devices(slices))
        .allMatch(device -> partitions || device.getConsumesCounters().isEmpty())
        .allMatch(device -> shares || device.getAllowMultipleAllocations() == null);
    assertThat(uses.fallbacks(survey.cards()))
        .hasSize((partitions ? 0 : 1) + (shares ? 0 : 1))
        .allSatisfy(words -> assertThat(words).contains(fallback));
  }

  @Test
  void devicesHaveNvidiasAttributesAndTheirPlaceInTheMachine() throws Exception {
    node = new SimulatedNode(folder, "A30", 4, 0);

    List<ResourceSliceSpec> slices = slices(ALL_GATES, "none");

    List<Device> cards = devices(slices).toList();
    Map<String, DeviceAttribute> first = cards.getFirst().getAttributes();
    assertThat(first)
        .containsEntry("gpu.nvidia.com/type", Attributes.text("gpu"))
        .containsEntry("gpu.nvidia.com/uuid", Attributes.text(node.uuid(0)))
        .containsEntry("gpu.nvidia.com/productName", Attributes.text("NVIDIA A30"))
        .containsEntry("gpu.nvidia.com/architecture", Attributes.text("Ampere"))
        .containsKeys("gpu.nvidia.com/brand", "resource.kubernetes.io/pciBusID", "numaNode");
    assertThat(Stream.of("driverVersion", "cudaDriverVersion", "cudaComputeCapability"))
        .map(name -> first.get("gpu.nvidia.com/" + name).getVersion())
        .allMatch(version -> version.matches("[1-9]\\d*(\\.(0|[1-9]\\d*)){2}"));
    assertThat(cards.getFirst().getCapacity().get("gpu.nvidia.com/memory").getValue())
        .isEqualTo(new Quantity("24Gi"));
    assertThat(cards.stream().map(card -> card.getAttributes().get("nvlinkDomain")).distinct())
        .as("bridged pairs")
        .hasSize(2);
  }

  @Test
  void wholeCardsNeedSpacersOnlyIfTheirSizesDiffer() throws Exception {
    node = new SimulatedNode(folder, "H100", 2, 0);
    assertThat(devices(slices(ALL_GATES, ""))).hasSize(2);

    Gpu small = new Gpu(node.uuid(1), 1, 1, "T4", 16L << 30, "", OptionalInt.empty(), false);
    List<Offer.Card> cards =
        Stream.of(survey.cards().getFirst(), small)
            .map(gpu -> new Offer.Card(gpu, Use.WHOLE, Map.of(), Optional.empty(), List.of()))
            .toList();

    assertThat(devices(Slices.of(new Offer(ALL_GATES, 10, cards)))).hasSize(34);
  }

  @Test
  void cardsOfOneFabricNameItAsTheirDomain() throws Exception {
    node = new SimulatedNode(folder, "H100", 1, 0);
    String cluster = "00000000-0000-0000-0000-0000000000ab";
    node.machine.run("fabric 0 " + cluster + " 7");

    assertThat(slices(ALL_GATES, "").getFirst().getDevices().getFirst().getAttributes())
        .containsEntry("nvlinkDomain", Attributes.text(cluster + ".7"));
  }

  @Test
  void placesUnderAForeignInstanceAreNotOffered() throws Exception {
    node = new SimulatedNode(folder, "A100", 1, 1);
    node.machine.run("cut 0 4g.40gb 0");

    assertThat(gpus(slices(ALL_GATES, "")).map(device -> device.getName().substring(41)))
        .containsExactly(
            "1g-10gb-at-6",
            "1g-10gb-at-5",
            "1g-10gb-at-4",
            "1g-20gb-at-6",
            "1g-20gb-at-4",
            "2g-20gb-at-4",
            "3g-40gb-at-4");
  }

  @Test
  void aCardThatIsHeldInAnotherWayIsNotOfferedUntilItIsFree() throws Exception {
    node = new SimulatedNode(folder, "H100", 3, 1);
    held.add(DeviceName.whole(node.uuid(0)));
    held.add(DeviceName.share(node.uuid(1)));
    held.add(DeviceName.instance(node.uuid(2), "1g.10gb", 6));

    assertThat(slices(new Features(34, false, true), "0")).isEmpty();
    assertThat(survey.excluded())
        .containsEntry(
            node.uuid(0), "it is to be given out in shares, but claims still have it whole")
        .containsKey(node.uuid(1));
  }

  @Test
  void sharedCardsAreReadAsPeopleWriteThemAndMistakesAreNamed() throws Exception {
    node = new SimulatedNode(folder, "H100", 3, 1);

    List<ResourceSliceSpec> slices =
        slices(ALL_GATES, " " + node.uuid(1).toUpperCase(Locale.ROOT) + ", 2 9,\r\n");

    assertThat(typesOf(slices, 0)).containsExactly("gpu");
    assertThat(typesOf(slices, 1)).containsExactly("vgpu");
    assertThat(uses.notices(survey.cards()))
        .containsExactly(
            "the shared cards include 9, which is no card of this node",
            "card 2 is in MIG mode, despite merapi.io/shared-cards");
  }

  private List<ResourceSliceSpec> slices(Features features, String shared) throws MigException {
    uses = new Uses(features, SharedCards.parse(shared), held);
    survey = node.survey(uses::exclusion);
    Map<String, CardState> states = new HashMap<>();
    for (Gpu card : survey.cards()) {
      states.put(card.uuid(), node.cutter.reconcile(card.uuid(), List.of(), _ -> false));
    }
    Attributes attributes = new Attributes(node.gpus, node.machine.sysfs());
    return Slices.of(Offer.of(survey, uses, 10, attributes, states));
  }

  private static void assertWithinLimits(ResourceSliceSpec slice, int minor) {
    List<DeviceCounterConsumption> consumed =
        slice.getDevices().stream().flatMap(each -> each.getConsumesCounters().stream()).toList();
    List<CounterSet> sets = slice.getSharedCounters();
    assertThat(slice.getDevices())
        .hasSizeLessThanOrEqualTo(minor > 34 && !consumed.isEmpty() ? 64 : 128)
        .allMatch(device -> device.getAttributes().size() + device.getCapacity().size() <= 32);
    if (minor == 34) {
      assertThat(sets.stream().mapToInt(set -> set.getCounters().size()).sum()).isLessThan(33);
      assertThat(consumed.stream().mapToInt(use -> use.getCounters().size()).sum())
          .isLessThan(1025);
      assertThat(consumed.stream().map(DeviceCounterConsumption::getCounterSet))
          .isSubsetOf(sets.stream().map(CounterSet::getName).toList());
    } else {
      assertThat(sets).hasSizeLessThanOrEqualTo(slice.getDevices().isEmpty() ? 8 : 0);
    }
  }

  private Stream<String> typesOf(List<ResourceSliceSpec> slices, int minor) {
    return gpus(slices)
        .filter(device -> DeviceName.parse(device.getName()).card().equals(node.uuid(minor)))
        .map(SlicesTest::type);
  }

  private static Stream<Device> gpus(List<ResourceSliceSpec> slices) {
    return devices(slices).filter(device -> !type(device).equals("spacer"));
  }

  private static Stream<Device> devices(List<ResourceSliceSpec> slices) {
    return slices.stream().flatMap(slice -> slice.getDevices().stream());
  }

  private static String type(Device device) {
    return device.getAttributes().get("gpu.nvidia.com/type").getString();
  }
}
