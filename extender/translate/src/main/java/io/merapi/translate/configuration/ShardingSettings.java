package io.merapi.translate.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.api.SchedulerNames;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.Shards.Mode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the sharding ConfigMap says.
 *
 * @param agent null if there is no direct lane
 * @param division null unless Merapi is to divide the nodes
 */
public record ShardingSettings(
    Side batch,
    @Nullable Side agent,
    @Nullable NodeChoice agentChoice,
    @Nullable ShardingConfiguration division) {
  private static final String DIVISION = "sharding.yaml";
  private static final String SCORING = "agent-scheduler.conf";
  private static final String BATCH = "scheduler-sharding-";
  private static final String AGENT = "agent-scheduler-sharding-";
  private static final Set<String> BATCH_KEYS = Set.of(DIVISION, BATCH + "mode", BATCH + "name");
  private static final Set<String> AGENT_KEYS = Set.of(SCORING, AGENT + "mode", AGENT + "name");
  private static final int LONGEST_NAME = 253;

  /** The NodeShard of one kind of work. */
  public record Side(String shard, Mode mode) {}

  /** With no sharding. */
  public static ShardingSettings usualFor(SchedulerNames names) {
    String direct = names.direct();
    return new ShardingSettings(
        new Side(names.extender().getFirst(), Mode.NONE),
        direct == null ? null : new Side(direct, Mode.NONE),
        null,
        null);
  }

  public List<Side> sides() {
    return Stream.concat(Stream.of(batch), Stream.ofNullable(agent)).toList();
  }

  /** Reads the ConfigMap's data. What a broken key stands for stays as it is here. */
  public ShardingSettings next(
      Map<String, String> data, SchedulerNames names, Consumer<String> faults) {
    ShardingSettings usual = usualFor(names);
    Keys keys = new Keys(data, faults);
    for (String key : new TreeSet<>(data.keySet())) {
      if (!BATCH_KEYS.contains(key) && !AGENT_KEYS.contains(key)) {
        faults.accept("the key %s has no effect".formatted(key));
      } else if (usual.agent == null && AGENT_KEYS.contains(key) && keys.saysSomething(key)) {
        faults.accept("%s has no effect, as the direct lane is off".formatted(key));
      }
    }
    Side nextBatch = keys.side(BATCH, usual.batch, batch);
    Side nextAgent =
        usual.agent == null || agent == null ? null : keys.side(AGENT, usual.agent, agent);
    if (nextAgent != null && nextAgent.shard().equals(nextBatch.shard())) {
      faults.accept(
          "both shards are named %s, so the last good ones stay".formatted(nextBatch.shard()));
      nextBatch = batch;
      nextAgent = agent;
    }
    return new ShardingSettings(
        nextBatch,
        nextAgent,
        keys.read(SCORING, agentChoice, keys::scoring),
        keys.read(DIVISION, division, keys::division));
  }

  static boolean isName(String text) {
    return text.length() <= LONGEST_NAME
        && Stream.of(text.split("\\.", -1))
            .allMatch(part -> part.matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?"));
  }

  private record Keys(Map<String, String> data, Consumer<String> faults) {
    boolean saysSomething(String key) {
      return !Set.of("", "none").contains(data.getOrDefault(key, "").strip());
    }

    Side side(String prefix, Side usual, Side last) {
      return new Side(
          Objects.requireNonNullElse(
              read(prefix + "name", last.shard(), Keys::name), usual.shard()),
          Objects.requireNonNullElse(read(prefix + "mode", last.mode(), Keys::mode), usual.mode()));
    }

    /** Null for a key that is absent or blank. */
    <T> @Nullable T read(String key, @Nullable T last, Function<String, T> parser) {
      String text = data.getOrDefault(key, "");
      try {
        return text.isBlank() ? null : parser.apply(text);
      } catch (InvalidConfigurationException failure) {
        faults.accept(
            "%s is invalid, and its last good value stays: %s"
                .formatted(key, failure.getMessage()));
        return last;
      }
    }

    NodeChoice scoring(String text) {
      AgentScoring scoring = AgentScoring.parse(text.getBytes(UTF_8));
      scoring.warnings().forEach(warning -> faults.accept(SCORING + ": " + warning));
      return scoring.choice();
    }

    ShardingConfiguration division(String text) {
      ShardingConfiguration division = ShardingConfiguration.parse(text.getBytes(UTF_8));
      division.warnings().forEach(warning -> faults.accept(DIVISION + ": " + warning));
      return division;
    }

    private static String name(String text) {
      if (!isName(text.strip())) {
        throw new InvalidConfigurationException("it must be the name of a NodeShard");
      }
      return text.strip();
    }

    private static Mode mode(String text) {
      try {
        return Mode.valueOf(text.strip().toUpperCase(Locale.ROOT));
      } catch (IllegalArgumentException _) {
        throw new InvalidConfigurationException("it must be none, soft or hard");
      }
    }
  }
}
