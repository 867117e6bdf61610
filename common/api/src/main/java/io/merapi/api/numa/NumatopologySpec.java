package io.merapi.api.numa;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a node's NUMA layout that Volcano knows. The rest is in {@link NumaDetails}. */
@Model
public record NumatopologySpec(
    @JsonPropertyDescription("The kubelet's CPUManagerPolicy and TopologyManagerPolicy.")
        Map<String, String> policies,
    @JsonPropertyDescription("How much of each resource the kubelet keeps from pods.")
        Map<String, String> resReserved,
    @JsonPropertyDescription("How many CPUs there are, and which can still be given out.")
        Map<String, Pool> numares,
    @JsonPropertyDescription("Where each online CPU is, by its number.")
        Map<String, CpuPlace> cpuDetail,
    @JsonPropertyDescription("The CPUs that containers have to themselves.")
        List<PodAllocation> podAllocations) {

  // The keys of policies. One that is absent means NONE.
  public static final String CPU_MANAGER_POLICY = "CPUManagerPolicy";
  public static final String TOPOLOGY_MANAGER_POLICY = "TopologyManagerPolicy";
  public static final String NONE = "none";

  /** The key for CPUs in the maps of resources. */
  public static final String CPU = "cpu";

  public NumatopologySpec {
    policies = Absent.asEmpty(policies);
    resReserved = Absent.asEmpty(resReserved);
    numares = Absent.asEmpty(numares);
    cpuDetail = Absent.asEmpty(cpuDetail);
    podAllocations = Absent.asEmpty(podAllocations);
  }

  /**
   * The CPUs of a node.
   *
   * @param allocatable text for {@link IdSet}: those that are not held exclusively. Merapi's agent
   *     leaves out the reserved ones too; Volcano's does not
   */
  @Model
  public record Pool(@Nullable String allocatable, @Int32 int capacity) {}

  /** The core's number is the kernel's, which repeats: only all three together name a core. */
  @Model
  public record CpuPlace(
      @Min(0) @Int32 int numa, @Min(0) @Int32 int socket, @Min(0) @Int32 int core) {}

  /** One pod with exclusive CPUs. */
  @Model
  public record PodAllocation(
      @Nullable String uid,
      @Nullable String namespace,
      @Nullable String name,
      List<ContainerAllocation> containerAllocations) {
    public PodAllocation {
      containerAllocations = Absent.asEmpty(containerAllocations);
    }
  }

  /** A container's CPUs, under the key {@link #CPU}, as text for {@link IdSet}. */
  @Model
  public record ContainerAllocation(@Nullable String name, Map<String, String> allocations) {
    public ContainerAllocation {
      allocations = Absent.asEmpty(allocations);
    }
  }
}
