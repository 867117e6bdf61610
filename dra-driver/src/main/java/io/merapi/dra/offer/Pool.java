package io.merapi.dra.offer;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.resource.v1.Counter;
import io.fabric8.kubernetes.api.model.resource.v1.CounterSet;
import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceCounterConsumption;
import io.fabric8.kubernetes.api.model.resource.v1.ResourcePool;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.schema.Absent;
import io.merapi.dra.device.DraNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's ResourceSlices in the API server. They form one pool, which has the node's name. */
public final class Pool {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);
  private static final int LONGEST_PREFIX = 200;

  private final KubernetesClient client;
  private @Nullable Offer published;
  private Map<String, String> versions = Map.of();

  public Pool(KubernetesClient client) {
    this.client = client;
  }

  /**
   * Whether this offer was the last to be published, and nobody has touched it since. A kubelet
   * deletes the slices whenever it starts.
   *
   * @param watched the node's slices, of any driver; only their metadata and driver are read
   */
  public boolean shows(Offer offer, List<ResourceSlice> watched) {
    return offer.equals(published) && versions.equals(versionsOf(watched));
  }

  /** Writes only if the API server has something else, and then the whole pool anew. */
  public void publish(Offer offer, Node node) {
    List<ResourceSlice> stored = stored(node);
    if (shows(offer, stored)) {
      return; // The watch has yet to show our own writes.
    }
    List<ResourceSliceSpec> contents = Slices.of(offer);
    long generation =
        stored.stream().mapToLong(old -> old.getSpec().getPool().getGeneration()).max().orElse(0);
    versions =
        specsOf(stored).equals(specsOf(slices(contents, node, generation)))
            ? versionsOf(stored)
            : replace(versionsOf(stored), slices(contents, node, generation + 1));
    published = offer;
  }

  /** Deletes the slices, whatever was last published. */
  public void withdraw(Node node) {
    replace(versionsOf(stored(node)), List.of());
  }

  /** The API server drops the fields of a gate that is off, so a dry run shows which are on. */
  public Features probe(Node node) {
    int minor = Integer.parseInt(client.getKubernetesVersion().getMinor().replaceAll("\\D", ""));
    Map<String, Counter> counters = Map.of("probe", new Counter(new Quantity("1")));
    DeviceCounterConsumption consumption = new DeviceCounterConsumption();
    consumption.setCounterSet("probe");
    consumption.setCounters(counters);
    Device device = new Device();
    device.setName("probe");
    device.setAllowMultipleAllocations(true);
    device.setConsumesCounters(List.of(consumption));
    ResourceSliceSpec spec = new ResourceSliceSpec();
    spec.setDevices(List.of(device));
    if (!new Features(minor, true, true).separatesCounters()) {
      spec.setSharedCounters(List.of(new CounterSet(counters, "probe")));
    }
    ResourceSlice answer = client.resource(slice(spec, node, "probe", 1, 1)).dryRun().create();
    Device kept = answer.getSpec().getDevices().getFirst();
    return new Features(
        minor,
        !Absent.asEmpty(kept.getConsumesCounters()).isEmpty(),
        Boolean.TRUE.equals(kept.getAllowMultipleAllocations()));
  }

  private List<ResourceSlice> stored(Node node) {
    return client
        .resources(ResourceSlice.class)
        .withField("spec.nodeName", node.getMetadata().getName())
        .withField("spec.driver", DraNames.DRIVER)
        .list()
        .getItems();
  }

  /** The first slice of a new generation voids all of the old, so no mixture is ever used. */
  private Map<String, String> replace(Map<String, String> old, List<ResourceSlice> slices) {
    Map<String, String> written = new HashMap<>();
    for (ResourceSlice slice : slices) {
      String name = slice.getMetadata().getName();
      slice.getMetadata().setResourceVersion(old.get(name));
      var request = client.resource(slice);
      ResourceSlice answer = old.containsKey(name) ? request.update() : request.create();
      written.put(name, answer.getMetadata().getResourceVersion());
    }
    old.keySet().stream()
        .filter(name -> !written.containsKey(name))
        .forEach(name -> client.resources(ResourceSlice.class).withName(name).delete());
    LOG.info("Published {} ResourceSlices", slices.size());
    return written;
  }

  private static List<ResourceSlice> slices(
      List<ResourceSliceSpec> contents, Node node, long generation) {
    return IntStream.range(0, contents.size())
        .mapToObj(
            at -> slice(contents.get(at), node, Integer.toString(at), generation, contents.size()))
        .toList();
  }

  private static ResourceSlice slice(
      ResourceSliceSpec spec, Node node, String suffix, long generation, long count) {
    String nodeName = node.getMetadata().getName();
    String uid = node.getMetadata().getUid();
    spec.setDriver(DraNames.DRIVER);
    spec.setNodeName(nodeName);
    spec.setPool(new ResourcePool(generation, nodeName, count));
    ObjectMeta metadata = new ObjectMeta();
    metadata.setName(
        String.join(
            "-", nodeName.length() > LONGEST_PREFIX ? uid : nodeName, DraNames.DRIVER, suffix));
    metadata.setOwnerReferences(
        List.of(new OwnerReference("v1", null, true, "Node", nodeName, uid)));
    ResourceSlice slice = new ResourceSlice();
    slice.setMetadata(metadata);
    slice.setSpec(spec);
    return slice;
  }

  private static Map<String, ResourceSliceSpec> specsOf(List<ResourceSlice> slices) {
    return slices.stream()
        .collect(Collectors.toMap(slice -> slice.getMetadata().getName(), ResourceSlice::getSpec));
  }

  private static Map<String, String> versionsOf(List<ResourceSlice> slices) {
    return slices.stream()
        .filter(slice -> slice.getSpec().getDriver().equals(DraNames.DRIVER))
        .map(ResourceSlice::getMetadata)
        .collect(Collectors.toMap(ObjectMeta::getName, ObjectMeta::getResourceVersion));
  }
}
