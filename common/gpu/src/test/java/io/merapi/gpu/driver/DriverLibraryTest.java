package io.merapi.gpu.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.WholeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverLibraryTest {
  @TempDir Path root;

  @Test
  void followsLinksAsTheHostWould() throws IOException {
    Path library = file("usr/lib/nvidia/libnvidia-ml.so.580.95.05");
    link("usr/lib/x86_64-linux-gnu/libnvidia-ml.so.1", "/etc/alternatives/nvml");
    link("etc/alternatives/nvml", "../../../../usr/lib/nvidia/libnvidia-ml.so.580.95.05");

    assertThat(find()).isEqualTo(library);
  }

  @Test
  void prefersTheOperatorsDriverWhereverItIsInstalled() throws IOException {
    file("usr/lib64/libnvidia-ml.so.1");
    Path contained = file("run/nvidia/driver/opt/nvml.so");
    link("run/nvidia/driver/usr/lib64/libnvidia-ml.so.1", "/opt/nvml.so");
    assertThat(find()).isEqualTo(contained);

    Path elsewhere = file("opt/driver/usr/lib64/libnvidia-ml.so.1");
    WholeFiles.write(
        root.resolve("run/nvidia/validations/driver-ready"),
        "IS_HOST_DRIVER=false\nNVIDIA_DRIVER_ROOT=/opt/driver\n");
    assertThat(find()).isEqualTo(elsewhere);
  }

  @Test
  void saysWhereItLookedAndSurvivesALoopOfLinks() throws IOException {
    link("usr/lib64/libnvidia-ml.so.1", "libnvidia-ml.so.1");

    assertThatThrownBy(this::find)
        .hasMessageContaining("no libnvidia-ml.so.1 under /run/nvidia/driver or /");
  }

  private Path find() {
    return DriverLibrary.find(new HostFiles(root), null);
  }

  private Path file(String path) {
    WholeFiles.write(root.resolve(path), "");
    return root.resolve(path);
  }

  private void link(String path, String target) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.createSymbolicLink(root.resolve(path), Path.of(target));
  }
}
