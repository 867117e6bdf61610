package io.merapi.numa.kubelet;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails.Managers;
import java.util.Map;

/**
 * What bears on NUMA in a kubelet's configuration.
 *
 * @param reservedCpus {@code reservedSystemCPUs}
 * @param reserved the CPU and memory kept from pods, in the units of {@link Quantities}
 */
public record KubeletSettings(
    String cpuPolicy,
    String topologyPolicy,
    Managers managers,
    IdSet reservedCpus,
    Map<String, Long> reserved) {

  public static final String STATIC = "static";
}
