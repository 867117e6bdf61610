package io.merapi.controllers.plugin;

import static io.merapi.controllers.plugin.Trial.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.fabric8.kubernetes.api.model.ContainerPort;
import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.Companion;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobPlansTest {
  @Test
  void everyFaultIsGivenAtOnceWithItsPath() {
    Trial trial =
        Trial.of(
            "nope: [], svc: [--inject-hosts-env=yes], pytorch: [--port=65536, --worker]",
            task("master", 1));

    assertThat(trial.faults())
        .satisfiesExactly(
            it -> assertThat(it).startsWith("spec.plugins: unable to find job plugin: nope"),
            it ->
                assertThat(it)
                    .isEqualTo("spec.plugins.svc[0]: --inject-hosts-env must be true or false"),
            it -> assertThat(it).isEqualTo("spec.plugins.pytorch[1]: --worker needs a value"),
            it ->
                assertThat(it)
                    .isEqualTo(
                        "spec.plugins.pytorch[0]: --port must be a whole number from 1 to 65535"));
    assertThatThrownBy(() -> trial.pod("master", 0)).hasMessageContaining("nope");
  }

  @Test
  void whatVolcanoIgnoresIsAcceptedWithAWarning() {
    Trial trial =
        Trial.of(
            "env: [stray, null], mpi: [--no-root, --port=1, --worker=wroker, --port=2]",
            task("master", 1));

    assertThat(trial.warnings())
        .containsExactly(
            "spec.plugins.env[0]: this argument is unknown and has no effect; the plugin takes none",
            "spec.plugins.env[1]: this argument is unknown and has no effect; the plugin takes none",
            "spec.plugins.mpi[2]: --worker names no task of this job",
            "spec.plugins.mpi[0]: --no-root is unknown and has no effect; the plugin takes --port, --master, --worker");
    assertThat(trial.container("master", 0).getPorts())
        .extracting(ContainerPort::getContainerPort)
        .containsExactly(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\"a\\nHost b\"", "'a; true'", "'$(A)'", "'a\"'", "'-a'", "'a*'", "\"a\\n\""})
  void noPluginIsShownANameThatCouldBeMoreThanText(String name) {
    Trial trial =
        Trial.named(
            name,
            "ssh: [], ray: []",
            task(name, 1, "hostname: %s".formatted(name)),
            task("head", 1, "subdomain: %s".formatted(name.replaceAll("[aA]", "b"))));

    assertThat(trial.faults())
        .extracting(fault -> fault.substring(0, fault.indexOf(':')))
        .containsExactly(
            "metadata.name",
            "spec.tasks[0].name",
            "spec.tasks[0].template.spec.hostname",
            "spec.tasks[1].template.spec.subdomain");
  }

  @Test
  void aTemplateThatCannotBeReadIsAFaultOnlyWhereThereArePlugins() {
    assertThat(Trial.of("", task("a", 1, "containers: 3")).faults()).isEmpty();
    assertThat(Trial.of("env: []", task("a", 1, "containers: 3")).faults())
        .singleElement(STRING)
        .contains("cannot read a template", "containers");
  }

  @Test
  void theKubeletIsKeptFromExpandingAPluginsText() {
    Trial trial =
        trial(() ->
            Plan.forPods(pod ->
                pod.containers()
                    .forEach(container -> {
                      container.setVariable("A", "$(B) $$ $C");
                      container.setCommand(List.of("$$(B)"));
                    })));

    assertThat(trial.variables("a", 0)).containsEntry("A", "$$(B) $$$ $C");
    assertThat(trial.container("a", 0).getCommand()).containsExactly("$$$$(B)");
  }

  @Test
  void aThirdPartysCrashRefusesTheJob() {
    assertThat(
            trial(
                    () -> {
                      throw new StackOverflowError();
                    })
                .faults())
        .containsExactly("spec.plugins.other: the plugin failed: java.lang.StackOverflowError");
    assertThat(
            trial(() ->
                    Plan.forPods(_ -> {
                      throw new AssertionError("two\nlines");
                    }))
                .faults())
        .containsExactly(
            "spec.plugins.other: in task a, the plugin failed: java.lang.AssertionError: two lines");
    assertThat(
            trial(() -> new Plan(List.of(new Companion.NetworkPolicy("../x")), _ -> {})).faults())
        .singleElement(STRING)
        .contains("the name ../x must be");
  }

  @Test
  void aThirdPartysEndlessCallIsGivenUpOn() {
    Semaphore end = new Semaphore(0);
    try {
      Trial trial =
          trial(
              Duration.ofMillis(1),
              () -> {
                end.acquireUninterruptibly();
                return Plan.NOTHING;
              });

      assertThat(trial.faults())
          .containsExactly("spec.plugins.other: the plugin did not answer within 1 ms");
    } finally {
      end.release();
    }
  }

  private static Trial trial(Supplier<Plan> plan) {
    return trial(Duration.ofMinutes(1), plan);
  }

  private static Trial trial(Duration patience, Supplier<Plan> plan) {
    JobPlugin plugin =
        new JobPlugin() {
          @Override
          public String name() {
            return "other";
          }

          @Override
          public Plan plan(JobView job, Arguments arguments) {
            return plan.get();
          }
        };
    return new Trial(
        "job", "other: []", List.of(task("a", 1)), List.of(new GuardedPlugin(plugin, patience)));
  }
}
