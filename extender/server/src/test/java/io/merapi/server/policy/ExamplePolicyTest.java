package io.merapi.server.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.api.scheduling.Queue;
import io.merapi.translate.configuration.InvalidConfigurationException;
import io.merapi.translate.configuration.PolicyCatalog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplePolicyTest {
  private static final String TEAMS = "{name: teams, arguments: {label: team}}";
  private static PolicyCatalog catalog;

  private final Bench bench = new Bench(catalog, TEAMS);

  @BeforeAll
  static void loadTheJar(@TempDir Path folder) throws Exception {
    catalog = PolicyLoader.load(List.of(Jars.ofExample(folder)), new SimpleMeterRegistry());
  }

  @Test
  void itComesFromItsJarAloneAndEarnsNoWarning() {
    assertThatThrownBy(() -> Class.forName("com.example.Teams"))
        .isInstanceOf(ClassNotFoundException.class);
    assertThat(Bench.parse(catalog, TEAMS).warnings()).isEmpty();
  }

  @Test
  void aTeamFillsItsOwnNodesAndThenTheSharedOnes() {
    bench.node("a-blue", 4, "team: blue");
    bench.node("b-shared", 1, "");
    bench.node("c-red", 2, "team: red");
    bench.gang("red", 3, "team: red");
    assertThat(bench.nominations()).containsExactly("red-0 c-red", "red-1 c-red", "red-2 b-shared");
  }

  @Test
  void aGangIsToldOfTheFilterAndStartsOnceTheNodeIsRelabelled() {
    bench.node("node", 1, "team: blue");
    bench.gang("red", 1, "team: red");
    assertThat(bench.reasons().getLast())
        .endsWith("1 node with another team as owner (policy teams)");

    bench.node("node", 1, "team: red");
    assertThat(bench.nominations()).containsExactly("red-0 node");
  }

  @Test
  void aGangIsAdmittedOnceItNamesItsTeam() {
    bench.node("node", 1, "");
    bench.gang("gang", 1, "");
    assertThat(bench.reasons().getLast())
        .endsWith("the PodGroup needs the label team (policy teams)");

    bench.gang("gang", 1, "team: red");
    assertThat(bench.nominations()).containsExactly("gang-0 node");
  }

  @Test
  void aRefusedGangHoldsUpNoFifoQueue() {
    bench.put(Queue.class, "default", "", "spec: {dequeueStrategy: fifo}");
    bench.node("node", 2, "");
    bench.gang("a-nameless", 1, "");
    bench.gang("b-red", 1, "team: red");
    assertThat(bench.nominations()).containsExactly("b-red-0 node");
  }

  @Test
  void theLargestGangGoesFirstAmongThoseOfOnePriority() {
    bench.node("node", 3, "");
    bench.gang("a-small", 1, "team: red");
    bench.gang("b-large", 2, "team: red");
    bench.urgent("c-urgent", "team: red");
    assertThat(bench.nominations())
        .containsExactly("c-urgent-0 node", "b-large-0 node", "b-large-1 node");
  }

  @Test
  void aGangIsEvictedOnlyOnceItIsOfTheClaimantsTeam() {
    bench.node("node", 1, "");
    bench.running("old", "team: blue", "node");
    bench.urgent("new", "team: red");
    assertThat(bench.victims()).isEmpty();

    bench.running("old", "team: red", "node");
    assertThat(bench.victims()).containsExactly("old-0");
  }

  @ParameterizedTest
  @CsvSource({"red, 1", "blue, 0"})
  void reservedRoomIsLentOnlyToAGangThatCouldBeEvictedFromIt(String team, int started) {
    bench.node("node", 2, "");
    bench.running("old", "team: red", "node");
    bench.gang("large", 2, "team: red");
    assertThat(bench.nominations()).isEmpty();

    bench.gang("small", 1, "team: " + team);
    assertThat(bench.nominations()).hasSize(started);
  }

  @Test
  void aSwitchTurnsOneHookOff() {
    Bench unfiltered =
        new Bench(catalog, "{name: teams, enablePredicate: false, arguments: {label: team}}");
    unfiltered.node("node", 1, "team: blue");
    unfiltered.gang("red", 1, "team: red");
    assertThat(unfiltered.nominations()).containsExactly("red-0 node");
  }

  @Test
  void itHasNoSayUnlessItIsListed() {
    assertThat(Bench.parse(catalog, "{name: predicates}").policy().extensions()).isEmpty();
  }

  @Test
  void wrongArgumentsMakeTheConfigurationInvalid() {
    assertThatThrownBy(() -> Bench.parse(catalog, "{name: teams}"))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessage("plugin teams: it takes one argument, label");
    assertThatThrownBy(() -> Bench.parse(catalog, "{name: teams, arguments: {label: [team]}}"))
        .hasMessageContaining("arguments.label must be text");
  }
}
