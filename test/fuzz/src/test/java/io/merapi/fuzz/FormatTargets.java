package io.merapi.fuzz;

import io.merapi.api.Durations;
import io.merapi.api.Quantities;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.CardFaults;
import io.merapi.api.vgpu.CardLinks;
import io.merapi.api.vgpu.FailedCuts;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.MigLayouts;
import io.merapi.colocation.config.Configuration;
import io.merapi.dra.device.DeviceName;
import io.merapi.dra.offer.SharedCards;
import io.merapi.kube.http.Address;
import io.merapi.translate.selector.Version;
import java.util.List;

/** The small formats of annotations, flags and names. */
final class FormatTargets {
  static final String REGISTER =
      "GPU-1a2b,10,81920,NVIDIA-A100,true,hami-core:GPU-3c4d,7,81920,NVIDIA-A100,true,mig:";
  static final String LINKS = "0,4:4,0:";
  static final String GRANTS = "GPU-1a2b,NVIDIA,2048,30:;GPU-3c4d[3g.40gb@4-7],NVIDIA,40192,42:";
  static final String LAYOUTS =
      """
      {"groups": [{"cards": ["GPU-3c4d"], "memoryFactor": 1, "geometries": [{"3g.40gb": 2}],
        "profiles": [{"name": "3g.40gb", "mebibytes": 40192, "computeSlices": 3, "memorySlices": 4,
                      "most": 2, "starts": [0, 4]}]}], "blocked": {"GPU-3c4d": [0, 1]}}
      """;
  private static final String NUMA =
      """
      {"managers": {"topologyScope": "pod", "memoryPolicy": "Static"}, "reservedCpus": "0",
       "nodes": [{"id": 0, "cpus": "0-7", "capacity": {"memory": 64}}],
       "devices": {"nvidia.com/gpu": [{"numa": "0", "ids": ["a"], "unhealthy": []}]},
       "pci": [{"address": "0000:17:00.0", "kind": "gpu", "numa": 0, "names": ["a"]}]}
      """;

  private FormatTargets() {}

  static List<Target> all() {
    return List.of(
        Target.ofText("duration", Durations::parse, "1h30m", "-1.5s", "0")
            .refusingWith(IllegalArgumentException.class),
        quantity("cpu"),
        quantity("memory"),
        Target.ofFormat("id-set", IdSet::parse, IdSet::toString, "0-3,8"),
        Target.ofFormat("numa-details", NumaDetails::parse, NumaDetails::format, NUMA),
        Target.ofFormat("card-register", Card::parse, Card::format, REGISTER),
        Target.ofFormat("card-links", text -> CardLinks.parse(text, 2), CardLinks::format, LINKS),
        Target.ofText("card-faults", FormatTargets::readFaults, "GPU-1a2b: Xid 79 [fault 1]"),
        Target.ofFormat("grants", Grants::parse, Grants::format, GRANTS),
        Target.ofFormat("mig-layouts", MigLayouts::parse, MigLayouts::format, LAYOUTS),
        Target.ofFormat("address", Address::parse, Address::toString, ":80", "[::1]:8080"),
        Target.ofFormat(
            "device-name",
            DeviceName::parse,
            DeviceName::toString,
            "gpu-2ecce8ac-0000-4000-8000-000000000000-3g-40gb-at-4"),
        Target.ofText("shared-cards", SharedCards::parse, "all", "0,1")
            .refusingWith(IllegalArgumentException.class),
        Target.ofText(
                "colocation-config",
                Configuration::parse,
                """
                {"globalConfig": {"cpuQosConfig": {"enable": true}, "overSubscriptionConfig": {"overSubscriptionTypes": "cpu"}},
                 "nodesConfig": [{"selector": {"matchLabels": {"a": "b"}}, "evictingConfig": {"evictingCPUHighWatermark": 90}}]}
                """)
            .refusingWith(IllegalArgumentException.class),
        Target.ofText("version", Version::parse, "1.2.3-rc.1+build")
            .refusingWith(IllegalArgumentException.class));
  }

  private static Target quantity(String resource) {
    return Target.ofText(
            "quantity-of-" + resource,
            text -> Quantities.format(resource, Quantities.amount(resource, text)),
            "1500m",
            "64Gi",
            "1.5e3")
        .refusingWith(IllegalArgumentException.class);
  }

  private static void readFaults(String text) {
    CardFaults.parse(text).values().forEach(CardFaults::wordsOf);
    FailedCuts.parse(text);
  }
}
