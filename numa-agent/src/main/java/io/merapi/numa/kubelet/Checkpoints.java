package io.merapi.numa.kubelet;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.Nulls;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.api.schema.Absent;
import io.merapi.gpu.host.Documents;
import io.merapi.kubelet.Resources;
import io.merapi.numa.machine.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the kubelet's CPU, device and memory managers have saved. Unlike the pod-resources API, it
 * has UIDs and init containers, and can be read while the kubelet is down. But it keeps a pod that
 * has ended: its CPUs for up to ten seconds, and its devices until another pod is given some.
 */
public final class Checkpoints {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .changeDefaultNullHandling(nulls -> nulls.withContentNulls(Nulls.FAIL))
          .build();

  private final Map<String, Map<String, Resources>> pods = new TreeMap<>();
  private @Nullable String cpuPolicy;
  private IdSet sharedCpus = IdSet.EMPTY;

  /** The files in the kubelet's directory that exist. */
  public static Checkpoints read(Folder directory) {
    Checkpoints all = new Checkpoints();
    var _ = directory.read("cpu_manager_state", all::addCpus);
    var _ = directory.read("device-plugins/kubelet_internal_checkpoint", all::addDevices);
    var _ = directory.read("memory_manager_state", all::addMemory);
    return all;
  }

  /** One {@code cpu_manager_state} alone. */
  public static Checkpoints ofCpus(Path file) {
    return Folder.parse(file, new Checkpoints()::addCpus);
  }

  /** By the pod's UID and the container's name. */
  public Map<String, Map<String, Resources>> pods() {
    return pods;
  }

  /** Empty if the CPU manager has saved nothing. */
  public Optional<String> cpuPolicy() {
    return Optional.ofNullable(cpuPolicy);
  }

  /** Those that the static policy leaves to all containers. */
  public IdSet sharedCpus() {
    return sharedCpus;
  }

  private Checkpoints addCpus(String text) {
    CpuState state = bind(text, CpuState.class);
    if (state.policyName() == null || state.defaultCpuSet() == null) {
      throw new IllegalArgumentException("it has no policyName or no defaultCpuSet");
    }
    if (!Set.of(NumatopologySpec.NONE, KubeletSettings.STATIC).contains(state.policyName())) {
      throw new IllegalArgumentException("its policyName is neither none nor static");
    }
    cpuPolicy = state.policyName();
    sharedCpus = IdSet.parse(state.defaultCpuSet());
    Absent.asEmpty(state.entries())
        .forEach((uid, containers) ->
            containers.forEach((name, cpus) ->
                IdSet.parse(cpus).stream().forEach(container(uid, name).cpus()::add)));
    return this;
  }

  private Checkpoints addDevices(String text) {
    DeviceData data = bind(text, DeviceState.class).data();
    if (data == null) {
      throw new IllegalArgumentException("it has no Data");
    }
    for (DeviceEntry entry : Absent.asEmpty(data.podDeviceEntries())) {
      var places =
          container(entry.podUid(), entry.containerName())
              .devices()
              .computeIfAbsent(entry.resourceName(), _ -> new HashMap<>());
      entry
          .deviceIds()
          .forEach((numa, ids) -> {
            for (String id : ids) {
              Set<Integer> nodes = places.computeIfAbsent(id, _ -> new HashSet<>());
              if (numa >= 0) { // Devices with no NUMA node are under -1.
                nodes.add(numa);
              }
            }
          });
    }
    return this;
  }

  private Checkpoints addMemory(String text) {
    Absent.asEmpty(bind(text, MemoryState.class).entries())
        .forEach((uid, containers) ->
            containers.forEach((name, blocks) ->
                blocks.forEach(block ->
                    container(uid, name)
                        .memory()
                        .add(
                            new Resources.Block(
                                block.type(), block.size(), block.numaAffinity())))));
    return this;
  }

  private Resources container(String uid, String name) {
    return pods.computeIfAbsent(uid, _ -> new TreeMap<>())
        .computeIfAbsent(
            name, _ -> new Resources(new HashSet<>(), new HashMap<>(), new ArrayList<>()));
  }

  private static <T> T bind(String text, Class<T> type) {
    JsonNode document = Documents.json(text);
    if (!document.isObject()) {
      throw new IllegalArgumentException("it is not a JSON object");
    }
    try {
      return JSON.treeToValue(document, type);
    } catch (JacksonException failure) {
      throw new IllegalArgumentException(
          "it is no checkpoint: " + failure.getOriginalMessage(), failure);
    }
  }

  private record CpuState(
      @Nullable String policyName,
      @Nullable String defaultCpuSet,
      @Nullable Map<String, Map<String, String>> entries) {}

  private record DeviceState(@JsonProperty("Data") @Nullable DeviceData data) {}

  private record DeviceData(
      @JsonProperty("PodDeviceEntries") @Nullable List<DeviceEntry> podDeviceEntries) {}

  private record DeviceEntry(
      @JsonProperty(value = "PodUID", required = true) String podUid,
      @JsonProperty(value = "ContainerName", required = true) String containerName,
      @JsonProperty(value = "ResourceName", required = true) String resourceName,
      @JsonProperty(value = "DeviceIDs", required = true) Map<Integer, List<String>> deviceIds) {}

  private record MemoryState(@Nullable Map<String, Map<String, List<MemoryEntry>>> entries) {}

  private record MemoryEntry(
      @JsonProperty(required = true) Set<Integer> numaAffinity,
      @JsonProperty(required = true) String type,
      long size) {}
}
