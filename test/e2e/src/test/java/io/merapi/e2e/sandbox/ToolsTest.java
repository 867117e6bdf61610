package io.merapi.e2e.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Command.Result;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs scripts/tools against a mirror on loopback, whose tools only print a version. */
class ToolsTest {
  private static final String KUBECTL = "#!/bin/sh\necho Client Version: v1.34.9\n";

  /** The mirror's files, by the end of their paths. */
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final HttpServer mirror = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  @TempDir private Path folder;

  ToolsTest() throws IOException {}

  @BeforeEach
  void startMirror() {
    mirror.createContext("/", this::serve);
    mirror.start();
  }

  @AfterEach
  void stopMirror() {
    mirror.stop(0);
  }

  @Test
  void aSuitableToolOnThePathIsUsedAndAnOlderOnePassedOver() throws IOException {
    Path old = program("old/kubectl", KUBECTL.replace("1.34", "1.20"));
    Path good = program("good/kubectl", KUBECTL);

    tools("machine", old.getParent() + ":" + good.getParent(), "kubectl").succeeded();

    assertThat(Files.readSymbolicLink(folder.resolve("tools/bin/kubectl"))).isEqualTo(good);
  }

  @Test
  void twoRunsAtOnceDownloadAToolOnce() throws NoSuchAlgorithmException {
    files.put("/kubectl", KUBECTL.getBytes(UTF_8));
    files.put("/kubectl.sha256", sha256(KUBECTL.getBytes(UTF_8)).getBytes(UTF_8));

    var other = CompletableFuture.supplyAsync(() -> download("kubectl"));
    download("kubectl").succeeded();
    other.join().succeeded();

    assertThat(folder.resolve("tools/bin/kubectl")).isExecutable().hasContent(KUBECTL);
    assertThat(requests).hasSize(2);
  }

  @Test
  void anArchiveIsCheckedAgainstItsOwnLineOfTheChecksumFile() throws Exception {
    program("release/etcd", "#!/bin/sh\necho etcd Version: 3.5.0\n");
    byte[] archive = archive();
    files.put(".tar.gz", archive);
    files.put("SHA256SUMS", ("0".repeat(64) + "  another.tar.gz\n").getBytes(UTF_8));
    assertThat(download("etcd").failed()).contains("published nothing");

    String name = Path.of(requests.getLast()).getFileName().toString();
    String sums = "%s  another.tar.gz\n%s  %s\n".formatted("0".repeat(64), sha256(archive), name);
    files.put("SHA256SUMS", sums.getBytes(UTF_8));
    download("etcd").succeeded();

    assertThat(folder.resolve("tools/bin/etcd")).isExecutable();
  }

  @Test
  void aJdkIsLinkedByItsHome() throws Exception {
    program("release/bin/javac", "#!/bin/sh\n");
    Files.writeString(folder.resolve("release/release"), "JAVA_VERSION=\"25.0.9\"\n");
    byte[] archive = archive();
    files.put(".tar.gz", archive);
    files.put(".sha256.txt", sha256(archive).getBytes(UTF_8));

    download("jdk").succeeded();

    assertThat(folder.resolve("tools/jdk/bin/javac")).isExecutable();
  }

  @Test
  void aDownloadWithAWrongOrMissingChecksumIsDiscarded() {
    files.put("/kubectl", KUBECTL.getBytes(UTF_8));
    assertThat(download("kubectl").failed()).contains("Could not download", "kubectl.sha256");

    files.put("/kubectl.sha256", "0".repeat(64).getBytes(UTF_8));
    assertThat(download("kubectl").failed()).contains("Checksum mismatch for kubectl");

    assertThat(folder.resolve("tools/bin")).isEmptyDirectory();
    assertThat(folder.resolve("tools/releases")).isEmptyDirectory();
  }

  @Test
  void anUnknownToolIsNamed() {
    assertThat(download("docker").failed()).contains("unknown tool 'docker'", "kubectl");
  }

  @Test
  void aCondaInstallerThatFailsGivesWayToTheNextAndThenToTheMakers() throws Exception {
    program("micromamba", "#!/bin/sh\nexit 1\n");
    program("mamba", "#!/bin/sh\nexit 1\n");
    Path packaged = program("package/kubectl", KUBECTL);
    program(
        "conda",
        "#!/bin/sh\nwhile [ \"$1\" != --prefix ]; do shift; done\nmkdir -p \"$2/bin\" && cp '%s' \"$2/bin\"\n"
            .formatted(packaged));

    tools("conda makers", folder.toString(), "kubectl").succeeded();
    assertThat(folder.resolve("tools/bin/kubectl")).hasContent(KUBECTL);
    assertThat(requests).isEmpty();

    // This conda has no helm to give.
    assertThat(tools("conda makers", folder.toString(), "helm").failed()).contains("found no helm");
    assertThat(requests).isNotEmpty().allMatch(path -> path.contains("helm"));
  }

  private Result download(String tool) {
    return tools("makers", folder.toString(), tool);
  }

  private Result tools(String sources, String firstOnPath, String tool) {
    return Command.run(
        Map.of(
            "MERAPI_KUBERNETES",
            "",
            "PATH",
            firstOnPath + ":" + System.getenv("PATH"),
            "no_proxy",
            "127.0.0.1",
            "MERAPI_TOOLS",
            folder.resolve("tools").toString(),
            "MERAPI_TOOL_SOURCES",
            sources,
            "MERAPI_DOWNLOAD_MIRROR",
            "http://127.0.0.1:" + mirror.getAddress().getPort()),
        "scripts/tools",
        tool);
  }

  private Path program(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    return file;
  }

  private byte[] archive() throws IOException {
    Path archive = folder.resolve("release.tar.gz");
    Command.run("tar", "-czf", archive, "-C", folder, "release").succeeded();
    return Files.readAllBytes(archive);
  }

  private static String sha256(byte[] content) throws NoSuchAlgorithmException {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      requests.add(path);
      byte[] body =
          files.keySet().stream().filter(path::endsWith).findAny().map(files::get).orElse(null);
      exchange.sendResponseHeaders(body == null ? 404 : 200, body == null ? -1 : body.length);
      if (body != null) {
        exchange.getResponseBody().write(body);
      }
    }
  }
}
