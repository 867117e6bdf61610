package io.merapi.gpu.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.kubelet.DeviceHandler;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CdiGuardTest {
  private static final String RUNTIME = "containerd://1.7.24";
  private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");

  @TempDir Path folder;

  @Test
  void theSpecReplacesAMountOfAFolderOntoAFile() {
    CdiGuard guard = new CdiGuard(folder);
    List<DeviceHandler.Mount> mounts = guard.mounts(RUNTIME);
    JsonNode release = guard.release().toJson().path("mounts").get(0);

    Path target =
        Path.of(mounts.getFirst().containerPath())
            .relativize(Path.of(mounts.getLast().containerPath()));
    assertThat(mounts.getFirst().hostPath().resolve(target)).isRegularFile();
    assertThat(mounts.getLast().hostPath()).isDirectory();
    assertThat(release.path("containerPath").asString())
        .isEqualTo(mounts.getLast().containerPath());
    assertThat(Path.of(release.path("hostPath").asString())).isRegularFile();
    assertThat(guard.mounts("cri-o://1.33.0")).isEmpty();
  }

  @Test
  void aFailureAtTheGuardCountsForTenMinutesAndCannotBeFeigned() {
    CdiGuard guard = new CdiGuard(folder);
    assertThat(guard.observe(failed("container-runtime-ignores-CDI-"))).isFalse();
    assertThat(guard.problem(RUNTIME, NOON)).isEmpty();

    Pod pod = failed("error mounting " + guard.mounts(RUNTIME).getLast().hostPath());
    assertThat(guard.observe(pod)).isTrue();
    assertThat(guard.observe(pod)).isFalse();
    assertThat(guard.problem(RUNTIME, NOON.plusSeconds(599)))
        .get()
        .asString()
        .contains("enable_cdi");
    assertThat(guard.problem(RUNTIME, NOON.plusSeconds(600))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "containerd://1.6.20~ds1, true",
    "containerd://1.7.24, false",
    "containerd://2.1.4-k3s1, false",
    "cri-o://1.6.0, false"
  })
  void knowsTheRuntimesThatAreTooOld(String runtime, boolean old) {
    assertThat(new CdiGuard(folder).problem(runtime, NOON).isPresent()).isEqualTo(old);
  }

  private static Pod failed(String message) {
    return new PodBuilder()
        .withNewStatus()
        .addNewContainerStatus()
        .withNewLastState()
        .withNewTerminated()
        .withMessage(message)
        .withFinishedAt(NOON.toString())
        .endTerminated()
        .endLastState()
        .endContainerStatus()
        .endStatus()
        .build();
  }
}
