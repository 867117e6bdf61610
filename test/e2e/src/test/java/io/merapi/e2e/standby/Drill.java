package io.merapi.e2e.standby;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Http;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.Component;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Runs Jobs through a series of mishaps. Each must be got over before the next, and by the replica
 * that is left, where one is lost. The cluster's audit then judges all that etcd has stored.
 */
final class Drill {
  private static final String RENEWING_OFTEN = "--set=webhook.certificateLifetime=2m";

  private final Cluster cluster;
  private final Sandbox sandbox;
  private final Traffic traffic;

  /** What must stay away until the rest has got over it. */
  private final Set<Component> lost = ConcurrentHashMap.newKeySet();

  private int probes;

  private Drill(Cluster cluster, Traffic traffic) {
    this.cluster = cluster;
    this.traffic = traffic;
    sandbox = cluster.sandbox();
  }

  static void run(List<Mishap> mishaps, int podsForEach, int nodes, Random random) {
    try (Sandbox sandbox = Sandbox.up("drill", "--empty", "--standby", RENEWING_OFTEN);
        Cluster cluster = Cluster.auditedFromEtcd(sandbox);
        Observer observer = new Observer(cluster);
        Traffic traffic = new Traffic(cluster, nodes, random)) {
      Drill drill = new Drill(cluster, traffic);
      for (Mishap mishap : mishaps) {
        Replica leader = drill.awaitLeaders(1).getFirst();
        traffic.submit(podsForEach);
        long start = System.nanoTime();
        drill.undergo(mishap, leader);
        System.out.printf(
            "%s: a new gang was bound after %.1f s%n", mishap, (System.nanoTime() - start) / 1e9);
        drill.lost.clear();
        drill.restartWhatHasEnded();
      }
      drill.awaitCompletion();
      drill.askBothWebhooks();
      drill.askBothReadApis();
      observer.verify();
    }
  }

  private void undergo(Mishap mishap, Replica leader) {
    switch (mishap) {
      case NODE_DELETED -> traffic.replaceABusyNode();
      case LEADERS_KUBE_SCHEDULER_KILLED -> signal(List.of(leader.kubeScheduler), "KILL");
      case LEADER_PAUSED -> signal(leader.components(), "STOP");
      case LEADER_KILLED -> signal(leader.components(), "KILL");
      case LEADER_STOPPED -> signal(leader.components(), "TERM");
      case LEADING_EXTENDER_KILLED -> restart(leader.extender);
      case STANDBY_KILLED -> signal(leader.other().components(), "KILL");
      case API_SERVER_KILLED -> restart(Component.KUBE_APISERVER);
      case RENEWALS_REFUSED -> refuseRenewals();
    }
    awaitBound(submitProbe());
    if (mishap == Mishap.LEADER_PAUSED) {
      signal(leader.components(), "CONT");
      eventually(() -> assertThat(sandbox.process(leader.extender)).isEmpty());
      assertThat(sandbox.log(leader.extender)).contains("Lost Lease");
    }
  }

  private void awaitCompletion() {
    Cluster.await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(1))
        .untilAsserted(() -> {
          restartWhatHasEnded();
          assertThat(traffic.unfinishedJobs()).isEmpty();
        });
  }

  /** One of them is the standby, which passes the query on. */
  private void askBothReadApis() {
    String token = sandbox.client().getConfiguration().getAutoOAuthToken();
    for (String endpoint : List.of("DASHBOARD", "SECOND_DASHBOARD")) {
      URI overview = sandbox.endpoint(endpoint).resolve("/api/v1/overview");
      eventually(
          () -> assertThat(Http.getAs(token, overview).body()).contains("\"user\":\"admin\""));
      assertThat(Http.getAs("made-up", overview).statusCode()).isEqualTo(401);
    }
  }

  /** The sandbox's API server calls only the first. */
  private void askBothWebhooks() {
    String review =
        """
        {"request": {"uid": "1", "operation": "CREATE", "object": {"apiVersion": "scheduling.volcano.sh/v1beta1",
          "kind": "Queue", "metadata": {"name": "stray"}, "spec": {"weight": 1, "parent": "absent"}}}}
        """;
    for (String webhook : List.of("WEBHOOK", "SECOND_WEBHOOK")) {
      eventually(() -> {
        restartWhatHasEnded();
        var answer =
            Command.run(
                "curl",
                "--silent",
                "--noproxy",
                "*",
                "--cacert",
                Files.write(sandbox.state("ca.crt"), authorities()),
                "--header",
                "Content-Type: application/json",
                "--data",
                review,
                sandbox.endpoint(webhook).resolve("/queues/validate"));
        assertThat(answer.succeeded()).contains("\"allowed\":false", "absent");
      });
    }
  }

  private byte[] authorities() {
    var secret =
        sandbox.client().secrets().inNamespace(Sandbox.NAMESPACE).withName("volcano-certificate");
    return Base64.getDecoder().decode(secret.require().getData().get("ca.crt"));
  }

  private void refuseRenewals() {
    var bindings = sandbox.client().rbac().roleBindings().inNamespace(Sandbox.NAMESPACE);
    RoleBinding right = bindings.withName("volcano-extender-lease").require();
    bindings.resource(right.edit().withSubjects(List.of()).build()).patch();
    awaitLeaders(0);
    String probe = submitProbe();
    steadily(() -> assertThat(cluster.nodesOf(probe)).isEmpty());
    bindings.resource(right).unlock().update();
    awaitBound(probe);
  }

  /** It asks for no GPU, so it always fits. */
  private String submitProbe() {
    String name = "probe-" + probes++;
    cluster.submit(Gang.named(name).pods(2, "cpu=100m"));
    return name;
  }

  private void awaitBound(String probe) {
    eventually(() -> {
      restartWhatHasEnded();
      assertThat(cluster.nodesOf(probe)).hasSize(2);
    });
    cluster.deletePods(probe);
  }

  private List<Replica> awaitLeaders(int count) {
    return Cluster.await()
        .alias(count + " leaders")
        .ignoreExceptions()
        .until(
            () -> {
              restartWhatHasEnded();
              return Stream.of(Replica.values()).filter(each -> each.leads(sandbox)).toList();
            },
            leaders -> leaders.size() == count);
  }

  private void signal(List<Component> components, String signal) {
    lost.addAll(components);
    components.forEach(component -> sandbox.signal(component, signal));
  }

  private void restart(Component component) {
    sandbox.kill(component);
    sandbox.start(component);
  }

  /** As the kubelet would. A process ends by itself when it loses its lease. */
  private void restartWhatHasEnded() {
    Stream.of(Replica.values())
        .flatMap(replica -> replica.components().stream())
        .filter(component -> !lost.contains(component) && sandbox.process(component).isEmpty())
        .forEach(sandbox::start);
  }
}
