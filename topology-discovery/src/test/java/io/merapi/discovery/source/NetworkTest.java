package io.merapi.discovery.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.merapi.discovery.Tools;
import io.merapi.discovery.configuration.Settings;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.reader.Lldp;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetworkTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);
  private static final String DUMP =
      """
      Switch 8 "S-0000000000000001" # "leaf"
      [1] "H-0000000000000002"[1](2) # "host mlx5_0" lid 2 4xNDR

      Ca 1 "H-0000000000000002" # "host mlx5_0"
      [1](2) "S-0000000000000001"[1] # lid 2 lmc 0 "leaf" lid 1 4xNDR
      """;

  @TempDir Path folder;

  private static Fabric read(Path root, String program, Settings.Ibnetdiscover settings)
      throws Exception {
    return new Network(_ -> Map.of(), new HostPrograms(root), program).infiniBand(settings);
  }

  private static Fabric run(String script, Duration limit) throws Exception {
    return read(
        Path.of("/"), "sh", new Settings.Ibnetdiscover(null, List.of("-c", script, DUMP), limit));
  }

  private static Fabric read(Path file) throws Exception {
    return read(Path.of("/"), "", new Settings.Ibnetdiscover(file, List.of(), AMPLE));
  }

  @Test
  void readsAProgramsOutputHoweverMuchItComplains() throws Exception {
    assertThat(run("seq 50000 >&2; echo \"$0\"", AMPLE).hosts()).containsExactly("host");
  }

  @Test
  void theOutputOfAProgramThatFailsIsNotUsed() {
    assertThatThrownBy(() -> run("echo \"$0\"; echo 'ibwarn: [123] no port' >&2; exit 3", AMPLE))
        .hasMessage("sh exited with 3: ibwarn: no port");
    assertThatThrownBy(() -> run("seq 50000", AMPLE))
        .hasMessageContaining("the output of sh cannot be used");
    assertThatThrownBy(() ->
            read(
                Path.of("/"),
                folder + "/absent",
                new Settings.Ibnetdiscover(null, List.of(), AMPLE)))
        .hasMessageContaining("absent");
  }

  @Test
  void aProgramThatRunsLateIsKilled() {
    assertThatThrownBy(() -> run("exec sleep 987", Duration.ofMillis(200)))
        .hasMessageContaining("did not finish");

    await()
        .atMost(AMPLE)
        .until(() ->
            ProcessHandle.current()
                .children()
                .noneMatch(child -> child.info().commandLine().orElse("").endsWith("987")));
  }

  @Test
  void runsTheProgramOfAMountedHostAmongThatHostsFiles() throws Exception {
    Path busybox = Tools.asRoot("busybox");
    Files.copy(
        busybox,
        Files.createDirectories(folder.resolve("usr/sbin")).resolve("cat"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.writeString(folder.resolve("dump"), DUMP);

    assertThat(
            read(folder, "cat", new Settings.Ibnetdiscover(null, List.of("/dump"), AMPLE)).hosts())
        .containsExactly("host");
  }

  @Test
  void readsAFileWhetherCompressedOrNot() throws Exception {
    Path packed = folder.resolve("dump.gz");
    try (var output = new GZIPOutputStream(Files.newOutputStream(packed))) {
      output.write(DUMP.getBytes(StandardCharsets.UTF_8));
    }

    assertThat(read(packed)).isEqualTo(read(Files.writeString(folder.resolve("dump"), DUMP)));
    assertThatThrownBy(() -> read(folder.resolve("absent")))
        .hasMessageContaining("absent is missing");
  }

  @Test
  void aSwitchsDumpIsNamedByItsFile() throws IOException {
    Files.writeString(folder.resolve("spine1.json"), "{\"lldp\": {}}");
    Files.writeString(folder.resolve("notes.txt"), "");
    assertThat(Network.switchDumps(folder)).extracting(Lldp.Dump::name).containsExactly("spine1");

    Files.writeString(folder.resolve("spine2.json"), "{\"lldp\": {");
    assertThatThrownBy(() -> Network.switchDumps(folder))
        .hasMessageContaining("spine2.json: line 1");
  }
}
