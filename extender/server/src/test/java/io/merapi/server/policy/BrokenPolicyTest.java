package io.merapi.server.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.translate.configuration.InvalidConfigurationException;
import io.merapi.translate.configuration.PolicyCatalog;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokenPolicyTest {
  private static final String CLASSES =
      """
      public static class Faulty implements PolicyProvider, SchedulingPolicy.Filter,
          SchedulingPolicy.Scorer, SchedulingPolicy.Ranker, SchedulingPolicy.Admitter,
          SchedulingPolicy.Protector {
        public String name() { return "faulty"; }
        public SchedulingPolicy create(Map<String, String> arguments) { return this; }
        public Optional<String> objection(TaskView task, NodeView node) {
          if (node.name().equals("a")) { node.labels().put("changed", "true"); }
          return Optional.empty();
        }
        public double points(TaskView task, NodeView node, Map<String, Long> used) {
          return node.name().equals("b") ? 1 / 0.0 : 10;
        }
        public long rank(GangView gang) { return gang.name().equals("a") ? rank(gang) : 0; }
        public Optional<String> refusal(GangView gang) {
          return gang.name().equals("unjudged") ? null : Optional.empty();
        }
        public boolean spares(GangView victim, GangView claimant) { throw new AssertionError(); }
      }
      public static class Stillborn extends Faulty {
        public Stillborn() { throw new IllegalStateException("no licence"); }
      }
      public static class Namesake extends Faulty {}
      public static class Usurper extends Faulty { public String name() { return "binpack"; } }
      public static class Nosy extends Faulty {
        public String name() { return "nosy"; }
        public SchedulingPolicy create(Map<String, String> arguments) {
          try {
            Class.forName("io.merapi.engine.Engine");
            return this;
          } catch (ClassNotFoundException hidden) {
            throw new NoClassDefFoundError(hidden.getMessage());
          }
        }
      }
      """;

  @TempDir private static Path folder;
  private static Path jar;

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final PolicyCatalog catalog = PolicyLoader.load(List.of(jar), registry);
  private final Bench bench = new Bench(catalog, "{name: faulty}");

  @BeforeAll
  static void buildTheJar() throws Exception {
    jar = Jars.of(folder, CLASSES, "Missing", "Stillborn", "Faulty", "Namesake", "Usurper", "Nosy");
  }

  @Test
  void whatCannotBeLoadedIsWarnedOfAndTheRestIsUsed() {
    assertThat(catalog.makers()).containsOnlyKeys("faulty", "binpack", "nosy");
    assertThat(Bench.parse(catalog, "{name: faulty}").warnings())
        .satisfiesExactly(
            it -> assertThat(it).contains(jar.toString(), "Outer$Missing not found"),
            it -> assertThat(it).contains("Outer$Stillborn", "no licence"),
            it -> assertThat(it).endsWith("an earlier policy is also named faulty"),
            it -> assertThat(it).startsWith("policy binpack is ignored"));
  }

  @Test
  void aPathWithoutPoliciesIsNamed(@TempDir Path empty, @TempDir Path mixed) throws Exception {
    Files.writeString(mixed.resolve("corrupt.jar"), "not a jar");
    Jars.ofExample(mixed);
    PolicyCatalog found = PolicyLoader.load(List.of(empty.resolve("gone"), empty, mixed), registry);
    assertThat(found.makers()).containsOnlyKeys("teams");
    assertThat(found.troubles())
        .satisfiesExactly(
            it -> assertThat(it).endsWith("gone: it does not exist"),
            it -> assertThat(it).contains("no jar there lists one"),
            it -> assertThat(it).contains("corrupt.jar: it is not a readable jar"));
  }

  @Test
  void aPolicyCannotSeeOurClassesAndItsErrorOnlyRefusesTheConfiguration() {
    assertThatThrownBy(() -> Bench.parse(catalog, "{name: nosy}"))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessageContainingAll("plugin nosy", "NoClassDefFoundError: io.merapi.engine.Engine");
  }

  @Test
  void aFailingFilterRefusesTheNodeAndSaysSo() {
    bench.node("a", 1, "");
    bench.gang("gang", 1, "");
    assertThat(bench.reasons().getLast()).endsWith("1 node with a failure of policy faulty");
    assertThat(failuresOf("filter")).isPositive();
  }

  @Test
  void aFailingScoreGivesNoPoints() {
    bench.node("b", 1, "");
    bench.node("c", 1, "");
    bench.gang("gang", 2, "");
    assertThat(bench.nominations()).containsExactly("gang-0 c", "gang-1 b");
    assertThat(failuresOf("score")).isPositive();
  }

  @Test
  void aGangThatCannotBeRankedGoesLast() {
    bench.node("c", 2, "");
    bench.gang("a", 1, "");
    bench.gang("b", 1, "");
    assertThat(bench.nominations()).containsExactly("b-0 c", "a-0 c");
    assertThat(failuresOf("rank")).isPositive();
  }

  @Test
  void aGangThatCannotBeJudgedWaitsAndOthersGoOn() {
    bench.node("c", 2, "");
    bench.gang("unjudged", 1, "");
    bench.gang("other", 1, "");
    assertThat(bench.nominations()).containsExactly("other-0 c");
    assertThat(bench.reasons().getLast()).endsWith("policy faulty failed to judge the gang");
  }

  @Test
  void aFailingProtectorSparesTheVictim() {
    bench.node("c", 1, "");
    bench.running("old", "", "c");
    bench.urgent("new", "");
    assertThat(bench.victims()).isEmpty();
    assertThat(failuresOf("spare")).isPositive();
  }

  private double failuresOf(String hook) {
    return registry.counter("merapi_policy_failures", "policy", "faulty", "hook", hook).count();
  }
}
