package io.merapi.discovery.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.discovery.tree.Domain;
import io.merapi.discovery.tree.Surroundings;
import io.merapi.discovery.tree.Tree;
import io.merapi.discovery.tree.TreeBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real ibnetdiscover, on ibsim: two spines over two groups of two rails and three hosts. */
class SimulatedFabricTest {
  private static final Path TOOLS =
      Path.of("..")
          .resolve(System.getenv().getOrDefault("MERAPI_TOOLS", ".tools"))
          .toAbsolutePath();
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final String socket = "merapi-" + UUID.randomUUID();
  @TempDir private Path scratch;

  @Test
  void aDroppedLinkIsADeadRailInTheSameTree() throws IOException {
    assumeTrue(
        Files.exists(TOOLS.resolve("bin/ibsim"))
            && Files.exists(TOOLS.resolve("bin/ibnetdiscover")),
        "run scripts/tools ibsim ibnetdiscover");
    Files.writeString(scratch.resolve("network"), network());
    Process simulator =
        tool("ibsim", "-s", "network")
            .redirectErrorStream(true)
            .redirectOutput(scratch.resolve("ibsim.log").toFile())
            .start();
    try {
      await()
          .atMost(PATIENCE)
          .until(() -> Files.readString(Path.of("/proc/net/unix")).contains(socket));
      Tree sound = await().atMost(PATIENCE).until(this::discover, Objects::nonNull);
      assertThat(sound.nodesUnder())
          .isEqualTo(
              Map.of(
                  "leaf-g1-r1", Set.of("gpu-11", "gpu-12", "gpu-13"),
                  "leaf-g2-r1", Set.of("gpu-21", "gpu-22", "gpu-23"),
                  "spine-s1", Set.of("gpu-11", "gpu-12", "gpu-13", "gpu-21", "gpu-22", "gpu-23")));
      assertThat(sound.domains()).flatMap(Domain::deadRails).isEmpty();

      simulator.outputWriter().append("Unlink \"g2-r1\"[4]\nUnlink \"g2-r1\"[2]\n").flush();

      Tree damaged = await().atMost(PATIENCE).until(this::discover, tree -> !tree.equals(sound));
      assertThat(damaged.nodesUnder()).isEqualTo(sound.nodesUnder());
      assertThat(damaged.domains()).flatMap(Domain::deadRails).containsExactly("gpu-22");
    } finally {
      simulator.destroyForcibly();
    }
  }

  private Tree discover() throws IOException {
    Path library = interposer();
    ProcessBuilder command = tool("ibnetdiscover").redirectErrorStream(true);
    command.environment().put("LD_PRELOAD", library.toString());
    command.environment().put("LD_LIBRARY_PATH", library.getParent().getParent().toString());
    Process process = command.start();
    try (InputStream dump = process.getInputStream()) {
      return TreeBuilder.build(List.of(Ibnetdiscover.read(dump)), Surroundings.NONE).tree();
    } finally {
      process.destroyForcibly();
    }
  }

  private ProcessBuilder tool(String name, String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(TOOLS.resolve("bin").resolve(name).toString())
            .directory(scratch.toFile());
    command.command().addAll(List.of(arguments));
    command.environment().put("IBSIM_SOCKNAME", socket);
    return command;
  }

  /** The library that sends a tool's management packets to the simulator. */
  private static Path interposer() throws IOException {
    Path unpacked = TOOLS.resolve("debian/ibsim/usr/lib");
    try (Stream<Path> folders =
        Files.list(Files.exists(unpacked) ? unpacked : Path.of("/usr/lib"))) {
      return folders
          .map(folder -> folder.resolve("umad2sim/libumad2sim.so"))
          .filter(Files::exists)
          .findAny()
          .orElseThrow();
    }
  }

  /** On each leaf, ports 1 to 3 go to hosts, and 4 and 5 to the spines. */
  private static String network() {
    List<String> leaves = List.of("g1-r1", "g1-r2", "g2-r1", "g2-r2");
    Map<String, StringBuilder> devices = new LinkedHashMap<>();
    for (String leaf : leaves) {
      String leafHeader = "Switch 8 \"%s\"".formatted(leaf);
      for (int port = 1; port <= 5; port++) {
        boolean isHost = port <= 3;
        String peer =
            isHost
                ? "gpu-%c%d mlx5_%c".formatted(leaf.charAt(1), port, leaf.charAt(4))
                : "s" + (port - 3);
        int peerPort = isHost ? 1 : leaves.indexOf(leaf) + 1;
        devices
            .computeIfAbsent(leafHeader, StringBuilder::new)
            .append("\n[%d] \"%s\"[%d]".formatted(port, peer, peerPort));
        devices
            .computeIfAbsent(
                "%s \"%s\"".formatted(isHost ? "Hca 1" : "Switch 8", peer), StringBuilder::new)
            .append("\n[%d] \"%s\"[%d]".formatted(peerPort, leaf, port));
      }
    }
    return String.join("\n\n", devices.values()) + "\n";
  }
}
