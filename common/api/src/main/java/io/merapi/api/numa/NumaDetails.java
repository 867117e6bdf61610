package io.merapi.api.numa;

import com.fasterxml.jackson.annotation.Nulls;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * What Volcano's CRD has no fields for, kept as JSON in the annotation {@link #ANNOTATION}. Readers
 * skip fields that they do not know, so fields may be added. One whose meaning changes needs a new
 * name.
 *
 * @param reservedCpus those that the kubelet gives to no container for itself
 * @param nodes every NUMA node, with or without CPUs, in rising order
 * @param devices by resource, for each device plugin that gives any of its devices a NUMA node
 * @param omittedResources those that belong in {@code devices}, but have too many to be listed
 * @param pci the GPUs and network adapters, as the kernel sees them
 * @param pods who holds what. A pod is listed only once the kubelet has admitted it, and then with
 *     all that it holds. Until then, nothing in the object counts it. A pod that holds nothing is
 *     listed only if it is Guaranteed and the CPU manager is static
 */
@Model
public record NumaDetails(
    Managers managers,
    IdSet reservedCpus,
    List<NumaNode> nodes,
    Map<String, List<DeviceGroup>> devices,
    List<String> omittedResources,
    List<PciDevice> pci,
    List<Holder> pods) {

  public static final String ANNOTATION = "merapi.io/numa";

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .changeDefaultNullHandling(nulls -> nulls.withContentNulls(Nulls.FAIL))
          .build();

  public NumaDetails {
    managers = Objects.requireNonNullElse(managers, Managers.DEFAULTS);
    reservedCpus = IdSet.orEmpty(reservedCpus);
    nodes = Absent.asEmpty(nodes);
    devices = Absent.asEmpty(devices);
    omittedResources = Absent.asEmpty(omittedResources);
    pci = Absent.asEmpty(pci);
    pods = Absent.asEmpty(pods);
  }

  /** Empty for an object that Volcano's own exporter wrote. Fails as {@link #parse} does. */
  public static Optional<NumaDetails> of(Numatopology topology) {
    return Optional.ofNullable(
            Absent.asEmpty(topology.getMetadata().getAnnotations()).get(ANNOTATION))
        .map(NumaDetails::parse);
  }

  /** Bad text gives an IllegalArgumentException that names the annotation and the fault. */
  public static NumaDetails parse(String text) {
    try {
      return Optional.ofNullable(JSON.readValue(text, NumaDetails.class))
          .orElseThrow(() -> new IllegalArgumentException(ANNOTATION + " is null"));
    } catch (JacksonException failure) {
      throw new IllegalArgumentException(
          ANNOTATION + " cannot be read: " + failure.getOriginalMessage(), failure);
    }
  }

  /** Equal details give equal text. */
  public String format() {
    return JSON.writeValueAsString(this);
  }

  /**
   * The kubelet's settings beside the two in the spec, in the kubelet's own words.
   *
   * @param topologyScope {@code container} or {@code pod}
   * @param memoryPolicy {@code None} or {@code Static}
   */
  @Model
  public record Managers(
      String topologyScope,
      Map<String, String> topologyOptions,
      Map<String, String> cpuOptions,
      String memoryPolicy) {
    public static final Managers DEFAULTS = new Managers("container", Map.of(), Map.of(), "None");

    public Managers {
      topologyScope = Objects.requireNonNullElse(topologyScope, "container");
      topologyOptions = Absent.asEmpty(topologyOptions);
      cpuOptions = Absent.asEmpty(cpuOptions);
      memoryPolicy = Objects.requireNonNullElse(memoryPolicy, "None");
    }
  }

  /**
   * One NUMA node. Amounts are bytes, by resource: {@code memory} or, say, {@code hugepages-2Mi}.
   *
   * @param distances to each of {@code nodes}, in that order; empty if the kernel gives none
   * @param capacity what the kernel has. Its {@code memory} includes the huge pages
   * @param allocatable what a static memory manager may give out, in use or not
   */
  @Model
  public record NumaNode(
      int id, List<Integer> distances, Map<String, Long> capacity, Map<String, Long> allocatable) {
    public NumaNode {
      distances = Absent.asEmpty(distances);
      capacity = Absent.asEmpty(capacity);
      allocatable = Absent.asEmpty(allocatable);
    }
  }

  /**
   * The devices of one resource to which their plugin gives the same NUMA nodes, or none.
   *
   * @param ids the healthy ones, in use or not
   * @param unhealthy the others, as far as pods hold them or they have been seen healthy
   */
  @Model
  public record DeviceGroup(IdSet numa, List<String> ids, List<String> unhealthy) {
    public DeviceGroup {
      numa = IdSet.orEmpty(numa);
      ids = Absent.asEmpty(ids);
      unhealthy = Absent.asEmpty(unhealthy);
    }
  }

  /**
   * A GPU or a network adapter.
   *
   * @param kind {@link #GPU} or {@link #NIC}
   * @param numa null if the kernel does not know
   * @param names a GPU's UUID, or an adapter's RDMA devices and interfaces, as far as they are
   *     known
   */
  @Model
  public record PciDevice(String address, String kind, @Nullable Integer numa, List<String> names) {
    public static final String GPU = "gpu";
    public static final String NIC = "nic";

    public PciDevice {
      require(address, "a PCI device has no address");
      require(kind, "a PCI device has no kind");
      names = Absent.asEmpty(names);
    }
  }

  /**
   * What one pod holds, with what its init containers keep.
   *
   * @param uid that of the pod in the API server. If it is null or no such pod is known, what is
   *     held is taken all the same, until the entry goes
   * @param devices IDs by resource
   */
  @Model
  public record Holder(
      @Nullable String uid,
      @Nullable String namespace,
      @Nullable String name,
      IdSet cpus,
      Map<String, List<String>> devices,
      List<MemoryBlock> memory) {
    public Holder {
      cpus = IdSet.orEmpty(cpus);
      devices = Absent.asEmpty(devices);
      memory = Absent.asEmpty(memory);
    }
  }

  /** Memory or huge pages that a static memory manager has pinned to some NUMA nodes. */
  @Model
  public record MemoryBlock(String resource, long bytes, IdSet numa) {
    public MemoryBlock {
      require(resource, "a block of memory has no resource");
      numa = IdSet.orEmpty(numa);
    }
  }

  /** Empty text is left out when it is written, so it counts as absent. */
  private static void require(@Nullable String text, String complaint) {
    if (text == null || text.isEmpty()) {
      throw new IllegalArgumentException(complaint);
    }
  }
}
