package io.merapi.server.shard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.server.shard.Division.Candidate;
import io.merapi.translate.configuration.ShardingConfiguration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DivisionTest {
  private static final List<Candidate> NODES =
      List.of(
          new Candidate("a-idle", Map.of(), 0, false),
          new Candidate("b-idle", Map.of(), 0, false),
          new Candidate("gap", Map.of(), 65, false),
          new Candidate("warm", Map.of("node.volcano.sh/warmup", "true"), 70, false),
          new Candidate("full", Map.of(), 100, false));

  @Test
  void rangesIncludeTheirEndsAndCanLeaveAGap() {
    assertThat(divide("{name: high, cpuUtilizationMin: 0.7}, {name: low, cpuUtilizationMax: 0.6}"))
        .isEqualTo(Map.of("high", List.of("full", "warm"), "low", List.of("a-idle", "b-idle")));
  }

  @Test
  void theHeavierPolicyChoosesAndTheNextShardGetsTheRest() {
    String entries =
        """
        {name: first, maxNodes: 1, policies: [{name: allocation-rate, weight: %d}, {name: warmup}]},
        {name: rest}\
        """;
    assertThat(divide(entries.formatted(1)))
        .containsEntry("first", List.of("warm"))
        .containsEntry("rest", List.of("a-idle", "b-idle", "full", "gap"));
    assertThat(divide(entries.formatted(4))).containsEntry("first", List.of("full"));
  }

  @Test
  void ofEqualNodesAShardKeepsItsOwn() {
    assertThat(divide("{name: kept, cpuUtilizationMax: 0, maxNodes: 1}"))
        .containsEntry("kept", List.of("b-idle"));
  }

  @Test
  void aNodeWithPromisedRoomStaysWhateverItsLoad() {
    byte[] yaml =
        "schedulerConfigs: [{name: low, cpuUtilizationMax: 0.6}, {name: high, cpuUtilizationMin: 0.7}]"
            .getBytes(UTF_8);
    assertThat(
            Division.of(
                ShardingConfiguration.parse(yaml).shards(),
                List.of(new Candidate("draining", Map.of(), 10, true)),
                Map.of("high", Set.of("draining"))))
        .isEqualTo(Map.of("low", List.of(), "high", List.of("draining")));
  }

  private static Map<String, List<String>> divide(String entries) {
    byte[] yaml = ("{schedulerConfigs: [" + entries + "]}").getBytes(UTF_8);
    return Division.of(
        ShardingConfiguration.parse(yaml).shards(), NODES, Map.of("kept", Set.of("b-idle")));
  }
}
