package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.Companion;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.JobView.Task;
import io.merapi.policy.job.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lets the pods log in to each other without a password. */
final class SshPlugin implements JobPlugin {
  private static final String ROOTS_FOLDER = "/root/.ssh";
  private static final List<String> FILES =
      List.of("id_rsa", "id_rsa.pub", "authorized_keys", "config");
  private static final int USUAL_PORT = 22;
  private static final int OWNER_READS = 0b110_000_000;
  private static final int ALL_READ = 0b110_100_100;

  /** More would slow every login, and the patterns serve the rest. */
  private static final int MOST_ALIASES = 1000;

  @Override
  public String name() {
    return "ssh";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    String folder = arguments.text("ssh-key-file-path").orElse(ROOTS_FOLDER);
    int port = port(arguments);
    Optional<SshKeys> given = givenKeys(arguments);
    if (!folder.matches("/[^\\p{Cntrl}]+")) {
      throw new IllegalArgumentException(
          "--ssh-key-file-path must be an absolute path on one line");
    }
    Companion secret =
        new Companion.Secret(
            job.name() + "-ssh",
            () -> {
              SshKeys keys = given.orElseGet(SshKeys::generate);
              return Map.of(
                  "id_rsa",
                  keys.privateKey(),
                  "id_rsa.pub",
                  keys.publicKey(),
                  "authorized_keys",
                  keys.publicKey(),
                  "config",
                  configuration(job, port));
            });
    // The files are root's, so any other user can read them only if all can.
    int mode = folder.equals(ROOTS_FOLDER) ? OWNER_READS : ALL_READ;
    return new Plan(List.of(secret), pod -> pod.mountSecret(secret.name(), FILES, folder, mode));
  }

  /** Volcano takes a number that is no port, such as 0, for the default. */
  private static int port(Arguments arguments) {
    boolean isNoPort =
        arguments
            .text("ssh-port")
            .filter(text -> text.matches("-?[0-9]{1,10}"))
            .map(Long::parseLong)
            .filter(number -> number < 1 || number > 65_535)
            .isPresent();
    if (isNoPort) {
      arguments.warn("--ssh-port is not from 1 to 65535, so " + USUAL_PORT + " is used");
      return USUAL_PORT;
    }
    return arguments.port("ssh-port", USUAL_PORT);
  }

  private static Optional<SshKeys> givenKeys(Arguments arguments) {
    String privateKey = arguments.text("ssh-private-key").orElse("").strip();
    String publicKey = arguments.text("ssh-public-key").orElse("").strip();
    if (privateKey.isEmpty() && !publicKey.isEmpty()) {
      arguments.warn("--ssh-public-key has no effect without --ssh-private-key");
    }
    if (!privateKey.isEmpty() && publicKey.isEmpty()) {
      arguments.warn("without --ssh-public-key the pods cannot log in to each other");
    }
    return privateKey.isEmpty() ? Optional.empty() : Optional.of(SshKeys.of(privateKey, publicKey));
  }

  /** A running pod never sees this file change, so patterns cover the pods that scaling adds. */
  private static String configuration(JobView job, int port) {
    StringBuilder text =
        new StringBuilder("StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\n");
    String entry = "Host %s\n  HostName %s\n  Port " + port + "\n";
    for (Task task : job.tasks()) {
      task.hosts()
          .limit(MOST_ALIASES / job.tasks().size())
          .forEach(host ->
              text.append(
                  entry.formatted(
                      host.substring(0, host.length() - task.subdomain().length() - 1), host)));
    }
    // ssh takes the first match, and the pattern of "worker" matches the pods of "worker-gpu" too.
    List<Task> longestFirst =
        job.tasks().stream().sorted(Comparator.comparing(Task::name).reversed()).toList();
    for (Task task : longestFirst) {
      String names = task.sharedHostname().orElse(job.name() + "-" + task.name() + "-*");
      text.append(entry.formatted(names + " !*.*", "%h." + task.subdomain()));
      text.append(entry.formatted(names + "." + task.subdomain(), "%h"));
    }
    return text.toString();
  }
}
