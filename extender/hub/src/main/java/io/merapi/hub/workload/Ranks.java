package io.merapi.hub.workload;

import io.merapi.api.batch.JobNames;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A HyperJob's plugin {@code pytorch}. It numbers the masters of all parts, and then the workers.
 *
 * @param address of rank 0, with places for its pod, job, namespace and cluster
 */
public record Ranks(String master, String worker, String address, int port) {
  static final String PLUGIN = "pytorch";

  private static final String CLUSTER = "{cluster}";
  private static final Pattern ARGUMENT = Pattern.compile("--?([\\w-]{1,63})=(\\S{1,253})");
  private static final Pattern ADDRESS =
      Pattern.compile("(?:[\\w.:-]|\\{(?:pod|job|namespace|cluster)})+");

  /** Throws an {@link IllegalArgumentException} for arguments that it does not take. */
  static Ranks parse(List<String> arguments) {
    Map<String, String> values =
        new TreeMap<>(
            Map.of(
                "master", "master",
                "worker", "worker",
                "port", "23456",
                "master-addr", "{pod}.{job}.{namespace}.svc"));
    for (String argument : arguments) {
      Matcher parts = ARGUMENT.matcher(String.valueOf(argument));
      if (!parts.matches() || values.replace(parts.group(1), parts.group(2)) == null) {
        throw new IllegalArgumentException(
            "it takes --master=TASK, --worker=TASK, --port=NUMBER and --master-addr=HOST");
      }
    }
    UnaryOperator<String> value = name -> Objects.requireNonNull(values.get(name));
    int port = value.apply("port").matches("\\d{1,5}") ? Integer.parseInt(value.apply("port")) : 0;
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("--port must be a whole number from 1 to 65535");
    }
    if (!ADDRESS.matcher(value.apply("master-addr")).matches()) {
      throw new IllegalArgumentException(
          "--master-addr must be a host, which may have {pod}, {job}, {namespace} and {cluster} in it");
    }
    return new Ranks(
        value.apply("master"), value.apply("worker"), value.apply("master-addr"), port);
  }

  boolean namesTheCluster() {
    return address.contains(CLUSTER);
  }

  /** The part that has rank 0. */
  Optional<Part> leaderAmong(List<Part> parts) {
    return roles()
        .flatMap(role -> parts.stream().filter(part -> podsOf(part, role) > 0))
        .findFirst();
  }

  /** Those of the part's template, with what gives its pods their ranks and their names in DNS. */
  Map<String, List<String>> pluginsOf(
      Part part, List<Part> all, String namespace, Map<String, List<String>> own) {
    List<String> firstRanks = new ArrayList<>();
    long next = 0;
    for (String role : roles().toList()) {
      for (Part each : all) {
        if (each.name().equals(part.name()) && podsOf(each, role) > 0) {
          firstRanks.add(role + ":" + next);
        }
        next += podsOf(each, role);
      }
    }
    Map<String, List<String>> plugins = new TreeMap<>(own);
    plugins.put(
        HubNames.PLUGIN,
        List.of(
            "--master-addr=" + addressOf(leaderAmong(all).orElse(part), namespace),
            "--port=" + port,
            "--world-size=" + next,
            "--first-ranks=" + String.join(",", firstRanks)));
    // Its NetworkPolicy would shut the other parts out. The template's own arguments win.
    plugins.put(
        "svc",
        Stream.concat(
                Stream.of("--disable-network-policy=true", "--publish-not-ready-addresses=true"),
                own.getOrDefault("svc", List.of()).stream())
            .toList());
    return plugins;
  }

  private String addressOf(Part leader, String namespace) {
    return address
        .replace(
            "{pod}", JobNames.pod(leader.name(), podsOf(leader, master) > 0 ? master : worker, 0))
        .replace("{job}", leader.name())
        .replace("{namespace}", namespace)
        .replace(CLUSTER, leader.member());
  }

  private Stream<String> roles() {
    return Stream.of(master, worker).distinct();
  }

  private static int podsOf(Part part, String task) {
    return part.replicas().getOrDefault(task, 0);
  }
}
