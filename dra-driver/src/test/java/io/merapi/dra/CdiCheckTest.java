package io.merapi.dra;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Server;
import io.grpc.stub.StreamObserver;
import io.merapi.gpu.host.HostFiles;
import io.merapi.kubelet.UnixSockets;
import io.merapi.kubelet.wire.runtime.RuntimeServiceGrpc;
import io.merapi.kubelet.wire.runtime.StatusAnswer;
import io.merapi.kubelet.wire.runtime.StatusQuestion;
import io.merapi.kubelet.wire.runtime.VersionAnswer;
import io.merapi.kubelet.wire.runtime.VersionQuestion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CdiCheckTest {
  @AutoClose("shutdownNow")
  private Server containerd;

  private volatile String settings = "";
  private CdiCheck check;

  @BeforeEach
  void start(@TempDir Path host) throws IOException {
    containerd = UnixSockets.serve(host.resolve("runtime.sock"), new Containerd());
    List<Path> sockets = List.of(Path.of("/absent.sock"), Path.of("/runtime.sock"));
    check = new CdiCheck(new HostFiles(host), sockets, Duration.ofSeconds(5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containerd://1.7.24      | {"enableCDI": true}  | false | false
          containerd://1.7.24      | {"enableCDI": false} | true  | false
          containerd://1.7.24-k3s1 | {"enableCDI": false} | true  | false
          containerd://1.7.2       | {"enableCDI": false} | false | true
          containerd://1.7.24      | {"enableCDI": null}  | false | true
          containerd://1.7.24      | {"enab               | false | true
          containerd://1.7.24      | ''                   | false | true
          containerd://2.1.4       | {"enableCDI": false} | false | false
          cri-o://1.7.24           | {"enableCDI": false} | false | false
          """)
  void onlyAClearNoFromTheKubeletsOwnContainerdIsAProblem(
      String runtime, String answer, boolean problem, boolean doubt) {
    settings = answer;

    check.follow(runtime, Instant.EPOCH);

    assertThat(check.problem().isPresent()).as("a problem").isEqualTo(problem);
    assertThat(check.doubt().isPresent()).as("a doubt").isEqualTo(doubt);
  }

  @Test
  void theLastAnswerStandsForAPeriodAndWhileContainerdIsDown() throws InterruptedException {
    settings = "{\"enableCDI\": false}";
    check.follow("containerd://1.7.24", Instant.EPOCH);

    settings = "{\"enableCDI\": true}";
    check.follow("containerd://1.7.24", Instant.ofEpochSecond(4));
    containerd.shutdownNow().awaitTermination();
    check.follow("containerd://1.7.24", Instant.ofEpochSecond(5));

    assertThat(check.problem().orElseThrow()).contains("enable_cdi = true");
  }

  @Test
  void aNamedSocketReplacesTheUsualOnes() {
    Main program = new Main();

    program.commandLine().parseArgs("--runtime-socket=/runtime.sock");

    assertThat(program.runtimeSockets).containsExactly(Path.of("/runtime.sock"));
  }

  private final class Containerd extends RuntimeServiceGrpc.RuntimeServiceImplBase {
    @Override
    public void version(VersionQuestion question, StreamObserver<VersionAnswer> reply) {
      reply.onNext(VersionAnswer.newBuilder().setRelease("v1.7.24~ds1").build());
      reply.onCompleted();
    }

    @Override
    public void status(StatusQuestion question, StreamObserver<StatusAnswer> reply) {
      reply.onNext(StatusAnswer.newBuilder().putDetails("config", settings).build());
      reply.onCompleted();
    }
  }
}
