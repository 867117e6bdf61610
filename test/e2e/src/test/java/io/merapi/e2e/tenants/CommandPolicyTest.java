package io.merapi.e2e.tenants;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Queues;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnSandbox
class CommandPolicyTest {
  private static final String COMMANDS = "commands.bus.volcano.sh";

  private final Cluster cluster;

  CommandPolicyTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void anEditorClosesOnlyAQueueThatItMayChange() {
    Queues queues = new Queues(cluster);
    queues.create("own", "");
    Tenant editor = new Tenant(cluster, "editor").with("volcano-editor");
    editor.withEverywhere(role("patch", "scheduling.volcano.sh", "queues", "own"));
    KubernetesClient client = editor.onceItMay("create", COMMANDS).client();

    assertThat(Refusal.of(client, toQueue("default")))
        .contains(":editor may not patch or update queue default");

    eventually(() -> assertThat(Refusal.of(client, toQueue("own"))).isEmpty());
    client.resource(toQueue("own")).create();
    queues.awaitState(QueueStatus.State.CLOSED, "own");
  }

  @Test
  void theRightToGiveCommandsReachesOnlyTheJobsThatOneMayChange() {
    Tenant tenant = new Tenant(cluster, "tenant");
    tenant.with(role("create", "bus.volcano.sh", "commands"));
    tenant.with(role("update", "batch.volcano.sh", "jobs", "own"));
    KubernetesClient client = tenant.onceItMay("create", COMMANDS).client();

    eventually(() -> assertThat(Refusal.of(client, toJob("own"))).isEmpty());
    assertThat(Refusal.of(client, toJob("another")))
        .contains("may not patch or update job another");
  }

  @Test
  void aCommandCannotBeTurnedOnAQueueLater() {
    Tenant editor = new Tenant(cluster, "editor").with("volcano-editor");
    KubernetesClient client = editor.onceItMay("create", COMMANDS).client();
    Command stored = client.resource(command("Wave", "example.com/v1", "Other", "any")).create();

    stored.setAction(Command.CLOSE_QUEUE);
    stored.setTarget(toQueue("default").getTarget());

    assertThatThrownBy(() -> client.resource(stored).dryRun().update())
        .hasMessageContaining("may not patch or update queue default");
  }

  @Test
  void anothersCommandCannotBeRewordedButCanLoseItsFinalizer() {
    Tenant editor = new Tenant(cluster, "editor").with("volcano-editor");
    KubernetesClient client = editor.onceItMay("update", COMMANDS).client();
    Command given = toQueue("missing");
    given.addFinalizer("example.com/keep");
    var stored = client.resource(cluster.create(given));
    eventually(() -> assertThat(stored.require().isMarkedForDeletion()).isTrue());

    Command reworded = stored.require();
    reworded.setAction(Command.OPEN_QUEUE);
    assertThatThrownBy(() -> client.resource(reworded).update())
        .hasMessageContaining("may not patch or update queue missing");

    Command released = stored.require();
    released.getMetadata().setFinalizers(List.of());
    client.resource(released).update();
    assertThat(stored.get()).isNull();
  }

  private String role(String verb, String group, String resource, String... names) {
    var rule = new PolicyRuleBuilder().withVerbs(verb).withApiGroups(group).withResources(resource);
    var role = new ClusterRoleBuilder().withNewMetadata().withGenerateName("tenant-").endMetadata();
    return cluster
        .create(role.withRules(rule.withResourceNames(names).build()).build())
        .getMetadata()
        .getName();
  }

  private static Command toQueue(String name) {
    return command(Command.CLOSE_QUEUE, "scheduling.volcano.sh/v1beta1", "Queue", name);
  }

  private static Command toJob(String name) {
    return command("AbortJob", "batch.volcano.sh/v1alpha1", "Job", name);
  }

  private static Command command(String action, String apiVersion, String kind, String name) {
    Command command = new Command();
    command.getMetadata().setGenerateName("command-");
    command.setAction(action);
    command.setTarget(new Command.Target(apiVersion, kind, name, "any", null, null));
    return command;
  }
}
