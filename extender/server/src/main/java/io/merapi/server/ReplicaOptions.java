package io.merapi.server;

import static io.merapi.server.Options.require;

import io.merapi.kube.http.Address;
import io.merapi.kube.http.Tls;
import io.merapi.server.certificate.CertificateKeeper;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for running beside other replicas. */
final class ReplicaOptions {
  private static final Duration SHORTEST_TERM = Duration.ofSeconds(5);
  private static final Duration LONGEST_TERM = Duration.ofMinutes(10);

  @Option(
      names = "--lease",
      paramLabel = "NAMESPACE/NAME",
      description =
          "Plan only while holding this Lease. It needs --peer-address. Without it, run one replica.")
  private @Nullable String lease;

  @Option(
      names = "--peer-address",
      paramLabel = "HOST:PORT",
      description = "Where the other replicas reach this one, to pass kube-scheduler's calls on.")
  private @Nullable Address peerAddress;

  @Option(
      names = "--peer-tls-directory",
      paramLabel = "FOLDER",
      description =
          "Holds tls.crt, tls.key and ca.crt for those calls, in place of --certificate-secret. That authority must sign for nobody else.")
  private @Nullable Path peerFiles;

  @Option(
      names = "--lease-duration",
      paramLabel = "DURATION",
      description = "How long a standby waits for a silent leader. Default: 10s.")
  private Duration term = Duration.ofSeconds(10);

  void validate(boolean hasOwnCertificate) {
    require(
        lease == null
            ? peerAddress == null && peerFiles == null
            : peerAddress != null && (peerFiles != null || hasOwnCertificate),
        "give all of --lease, --peer-address and either --certificate-secret or --peer-tls-directory, or none");
    require(lease == null || lease.matches("[^/]+/[^/]+"), "--lease must be NAMESPACE/NAME");
    require(
        peerAddress == null
            || (peerAddress.port() != 0 && !Set.of("0.0.0.0", "::").contains(peerAddress.host())),
        "--peer-address is told to the other replicas, so it needs a host and a port of its own");
    require(
        term.compareTo(SHORTEST_TERM) >= 0 && term.compareTo(LONGEST_TERM) <= 0,
        "--lease-duration must be from 5s to 10m");
  }

  boolean isAlone() {
    return lease == null;
  }

  /** Nothing for a lone extender. */
  Optional<Replica.Settings> settings(Optional<CertificateKeeper> keeper) {
    if (lease == null || peerAddress == null) {
      return Optional.empty();
    }
    int slash = lease.indexOf('/');
    Tls tls =
        peerFiles == null
            ? keeper.orElseThrow().forPeers()
            : new Tls(
                peerFiles.resolve("tls.crt"),
                peerFiles.resolve("tls.key"),
                peerFiles.resolve("ca.crt"));
    return Optional.of(
        new Replica.Settings(
            lease.substring(0, slash), lease.substring(slash + 1), term, peerAddress, tls));
  }
}
