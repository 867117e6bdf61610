package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceSelector;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.selector.CelSelector;
import io.merapi.translate.selector.CelSelectors;
import io.merapi.translate.selector.Judgement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The DeviceClasses, each as its selectors. */
final class DeviceClasses {
  private final CelSelectors selectors;
  private final Map<String, List<CelSelector>> byName = new TreeMap<>();

  DeviceClasses(CelSelectors selectors) {
    this.selectors = selectors;
  }

  /** Returns whether anything that matters has changed. */
  boolean describe(DeviceClass deviceClass, boolean exists) {
    String name = deviceClass.getMetadata().getName();
    if (!exists) {
      return byName.remove(name) != null;
    }
    List<CelSelector> read =
        read(deviceClass.getSpec() == null ? null : deviceClass.getSpec().getSelectors());
    return !read.equals(byName.put(name, read));
  }

  boolean exists(String name) {
    return byName.containsKey(name);
  }

  /** Those of the class come first, as they do in kube-scheduler. */
  List<CelSelector> selectorsOf(String name, @Nullable List<DeviceSelector> own) {
    return Stream.concat(byName.getOrDefault(name, List.of()).stream(), read(own).stream())
        .toList();
  }

  /** The most that claims of these devices could be charged. */
  Resources supplyOf(List<DeviceSpec> devices) {
    Resources supply = Resources.NONE;
    for (Map.Entry<String, List<CelSelector>> each : byName.entrySet()) {
      // A class that fails on a device is counted, so that the failure is what its pods are told.
      List<DeviceSpec> members =
          devices.stream()
              .filter(
                  device -> RequestRule.judge(each.getValue(), device) != Judgement.Answer.NO_MATCH)
              .toList();
      supply = supply.plus(Charges.supplyOf(each.getKey(), members));
    }
    return supply;
  }

  private List<CelSelector> read(@Nullable List<DeviceSelector> written) {
    return Absent.asEmpty(written).stream()
        .filter(selector -> selector.getCel() != null)
        .map(selector -> selectors.of(selector.getCel().getExpression()))
        .toList();
  }
}
