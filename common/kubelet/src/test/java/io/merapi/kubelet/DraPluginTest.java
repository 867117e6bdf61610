package io.merapi.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import io.merapi.kubelet.wire.dra.ClaimEntry;
import io.merapi.kubelet.wire.dra.ClaimList;
import io.merapi.kubelet.wire.dra.DRAPluginGrpc;
import io.merapi.kubelet.wire.registry.Introduction;
import io.merapi.kubelet.wire.registry.Nothing;
import io.merapi.kubelet.wire.registry.Outcome;
import io.merapi.kubelet.wire.registry.RegistrationGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a stand-in kubelet, over real sockets. */
class DraPluginTest {
  private static final Instant START = Instant.EPOCH;

  @TempDir Path folder;
  private final List<ManagedChannel> channels = new ArrayList<>();
  private Path registration;
  private DraPlugin plugin;

  @BeforeEach
  void serve() throws IOException {
    registration =
        Files.createDirectory(folder.resolve("plugins_registry")).resolve("x.io-reg.sock");
    plugin =
        new DraPlugin(
            folder,
            "x.io",
            new ClaimHandler() {
              @Override
              public List<Prepared> prepare(Reference claim) {
                unprepare(claim);
                return List.of(new Prepared("gpu", "pool", "card", List.of("x.io/y=" + claim)));
              }

              @Override
              public void unprepare(Reference claim) {
                switch (claim.name()) {
                  case "refused" -> throw new RefusedException("not this one");
                  case "broken" -> throw new IllegalStateException();
                  default -> {}
                }
              }
            });
    plugin.serve(START);
  }

  @AfterEach
  void stop() {
    channels.forEach(ManagedChannel::shutdownNow);
    plugin.close();
  }

  @Test
  void introducesItselfWhateverTheAuthority() {
    String path = registration.toString();
    for (String authority : List.of("localhost", path, path.replace("/", "%2F"))) {
      Introduction introduction =
          ClientCalls.blockingUnaryCall(
              connect(registration),
              RegistrationGrpc.getGetInfoMethod(),
              CallOptions.DEFAULT.withAuthority(authority),
              Nothing.getDefaultInstance());

      assertThat(introduction.getType()).isEqualTo("DRAPlugin");
      assertThat(introduction.getName()).isEqualTo("x.io");
      assertThat(introduction.getVersionsList()).containsExactly("v1.DRAPlugin");
      assertThat(introduction.getEndpoint()).isEqualTo(folder + "/plugins/x.io/dra.sock");
    }
  }

  @Test
  void aBadClaimFailsAlone() {
    var driver = DRAPluginGrpc.newBlockingStub(register());
    ClaimList.Builder claims = ClaimList.newBuilder();
    for (String name : List.of("refused", "broken", "good")) {
      claims.addClaims(ClaimEntry.newBuilder().setNamespace("n").setName(name).setUid(name + "1"));
    }

    var prepared = driver.nodePrepareResources(claims.build()).getByUidMap();
    var released = driver.nodeUnprepareResources(claims.build()).getByUidMap();

    assertThat(prepared.values())
        .extracting(answer -> answer.getError())
        .containsExactly("not this one", "java.lang.IllegalStateException", "");
    assertThat(prepared)
        .hasEntrySatisfying(
            "good1",
            answer ->
                assertThat(answer.getDevices(0).getCdiDevicesList())
                    .containsExactly("x.io/y=n/good"));
    assertThat(released.values())
        .extracting(answer -> answer.getError())
        .containsExactly("not this one", "java.lang.IllegalStateException", "");
  }

  @Test
  void asksAgainOnlyWhenTheKubeletHasStayedAway() {
    ManagedChannel kubelet = register();
    plugin.serve(START.plusSeconds(60));
    assertThat(plugin.trouble()).isEmpty();

    kubelet.shutdownNow();
    await().pollInterval(Duration.ofMillis(5)).until(() -> plugin.trouble().isPresent());
    plugin.serve(START.plusSeconds(65));
    assertThat(plugin.trouble()).get().asString().endsWith("it is not connected");

    plugin.serve(START.plusSeconds(75));
    assertThat(plugin.trouble()).get().asString().endsWith("it has not asked");
    register();
    assertThat(plugin.trouble()).isEmpty();
  }

  @Test
  void makesDeletedSocketsAgainAndPassesOnARefusal() throws IOException {
    Files.delete(registration);
    Files.delete(folder.resolve("plugins/x.io/dra.sock"));
    plugin.serve(START);
    register();

    var _ =
        RegistrationGrpc.newBlockingStub(connect(registration))
            .notifyRegistrationStatus(Outcome.newBuilder().setError("too new").build());

    assertThat(plugin.trouble()).get().asString().endsWith("x.io-reg.sock: too new");
  }

  /** Gives the connection to the driver's own socket. */
  private ManagedChannel register() {
    var registry = RegistrationGrpc.newBlockingStub(connect(registration));
    ManagedChannel channel =
        connect(Path.of(registry.getInfo(Nothing.getDefaultInstance()).getEndpoint()));
    var _ =
        DRAPluginGrpc.newBlockingStub(channel).nodePrepareResources(ClaimList.getDefaultInstance());
    var _ = registry.notifyRegistrationStatus(Outcome.newBuilder().setRegistered(true).build());
    return channel;
  }

  private ManagedChannel connect(Path socket) {
    channels.add(UnixSockets.channel(socket));
    return channels.getLast();
  }
}
