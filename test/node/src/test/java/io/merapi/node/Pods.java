package io.merapi.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.sandbox.cluster.Amounts;

/** Pods that run the workload image. With no command, a container waits until it is ended. */
final class Pods {
  static final VgpuResources NAMES = VgpuResources.DEFAULT;
  static final String MAIN = "main";

  private Pods() {}

  /** A share of one card. */
  static String memory(int mebibytes) {
    return NAMES.number() + "=1," + NAMES.memory() + "=" + mebibytes;
  }

  static PodBuilder pod(String name, String resources, String... command) {
    return Workloads.pod(name, "")
        .editSpec()
        .withContainers(container(MAIN, resources, command).build())
        .withTerminationGracePeriodSeconds(1L)
        .endSpec();
  }

  static ContainerBuilder container(String name, String resources, String... command) {
    return new ContainerBuilder()
        .withName(name)
        .withImage("merapi/workload:test")
        .withImagePullPolicy("Never")
        .withCommand(command)
        .withNewResources()
        .withLimits(Amounts.quantities(resources))
        .endResources();
  }

  /** A pod that holds 1 GiB of its share, and keeps launching kernels. */
  static PodBuilder busy(String name, String resources) {
    // The first process of a container would ignore SIGTERM.
    return pod(name, resources, "sh", "-c", "trap exit TERM; cuda-probe hold 1GiB & wait $!");
  }

  static PodBuilder on(String card, PodBuilder pod) {
    return pod.editMetadata().addToAnnotations(VgpuNames.USE_UUIDS, card).endMetadata();
  }

  static ContainerStatus status(Pod pod) {
    assertThat(pod.getStatus().getContainerStatuses())
        .as("the containers of %s", pod.getMetadata().getName())
        .isNotEmpty();
    return pod.getStatus().getContainerStatuses().getFirst();
  }
}
