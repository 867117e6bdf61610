package io.merapi.server;

import io.merapi.hub.Hub;
import io.merapi.hub.dispatch.Limits;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags of the hub role. */
final class HubOptions {
  @Option(
      names = "--hub",
      description = "Be a hub: send Jobs and HyperJobs to member clusters, and plan no pods.")
  boolean isOn;

  @Option(
      names = "--hub-karmada",
      description =
          "With --hub: leave the members to Karmada, and release its ResourceBindings in queue order.")
  boolean isUnderKarmada;

  @Option(
      names = "--hub-members-namespace",
      paramLabel = "NAMESPACE",
      description =
          "Where the members' Secrets and ClusterProfiles are. Default: ${DEFAULT-VALUE}.")
  private String namespace = "volcano-system";

  @Option(
      names = "--hub-start-timeout",
      paramLabel = "DURATION",
      description =
          "How long a member has to bind a gang, before that is sent elsewhere. Default: 2m.")
  private Duration startTimeout = Duration.ofMinutes(2);

  @Option(
      names = "--hub-member-timeout",
      paramLabel = "DURATION",
      description =
          "How long a member must be unreachable before its parts start elsewhere. Default: 10m.")
  private Duration memberTimeout = Duration.ofMinutes(10);

  @Option(
      names = "--hub-reserve-after",
      paramLabel = "DURATION",
      description =
          "How long no member may have room for a job, before it is sent to wait in one. Default: 10m.")
  private Duration reserveAfter = Duration.ofMinutes(10);

  void validate(boolean isShadow, boolean hasWorkloads) {
    Options.require(isOn || !isUnderKarmada, "--hub-karmada needs --hub");
    Options.require(
        !isOn || (hasWorkloads && !isShadow),
        "--hub goes with neither --shadow nor --workloads=false");
    Options.require(
        namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
        "--hub-members-namespace must be the name of a namespace");
    Map.of(
            "--hub-start-timeout",
            startTimeout,
            "--hub-member-timeout",
            memberTimeout,
            "--hub-reserve-after",
            reserveAfter)
        .forEach((flag, time) ->
            Options.require(
                time.toSeconds() >= 5 && time.toDays() <= 3_650,
                flag + " must be from 5s to 87600h"));
  }

  Hub.Settings settings(String schedulerName) {
    return new Hub.Settings(
        isUnderKarmada,
        namespace,
        schedulerName,
        new Limits(startTimeout, memberTimeout, reserveAfter));
  }
}
