package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.batch.Job;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs, through the translator and into an engine. */
class BlueprintsTest {
  private static final String ADMITTED = "admitted";
  private static final String OWNED =
      "namespace: team, ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job,"
          + " name: train, uid: uid-train, controller: true}]";

  private final World world = new World(node("a", "zone: east, host: a"));

  @BeforeEach
  void followJobs() {
    world.translator.followJobs();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containers: [{resources: {limits: {cpu: 4}}}] | admitted
          containers: [{resources: {limits: {cpu: 5}}}] | needs 10 cpu, but the cluster has 8 free
          containers: [{resources: {limits: {cpu: 5}, requests: {cpu: 4}}}] | admitted
          initContainers: [{resources: {limits: {cpu: 5}}}] | needs 10 cpu
          containers: [{resources: {limits: {acme.io/tpu: 1}}}] | pod train-default0-0 asks for "acme.io/tpu", which no node has
          nodeSelector: {zone: east} | admitted
          nodeSelector: {zone: west} | 1 node with labels that do not match its nodeSelector
          containers: [{ports: [{containerPort: 80}]}] | admitted
          hostNetwork: true, containers: [{ports: [{containerPort: 80}]}] | pod train-default0-1 fits nowhere: 1 node with a host port in use
          affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {volcano.sh/job-name: train}}}]}} | anti-affinity
          affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {}, mismatchLabelKeys: [volcano.sh/job-name]}]}} | admitted
          volumes: [{name: a, persistentVolumeClaim: {claimName: absent}}, {name: b, ephemeral: {}}] | admitted
          schedulingGates: [{name: acme.io/wait}], resourceClaims: [{name: a, resourceClaimTemplateName: b}] | admitted
          schedulerName: default-scheduler, nodeSelector: {zone: west} | admitted
          nodeName: b, nodeSelector: {zone: west} | admitted
          """)
  void aTemplateIsJudgedAsItsPodsWouldBe(String spec, String verdict) {
    world.put(jobOfTwo(spec), group("minMember: 2"));

    assertThat(verdict()).contains(verdict);
  }

  @Test
  void aClaimTemplateCountsOnceItExists() {
    world.put(
        ClaimManifests.cards(),
        ClaimManifests.devicesOn("a", "{name: one}"),
        jobOfTwo("resourceClaims: [{name: gpu, resourceClaimTemplateName: pattern}]"),
        group("minMember: 2"),
        ClaimManifests.template("pattern", ClaimManifests.ONE_CARD));
    assertThat(verdict()).contains("deviceclass/cards");

    world.put(ClaimManifests.devicesOn("a", "{name: one}, {name: two}"));
    assertThat(verdict()).isEqualTo(ADMITTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nodeSelector: {pool: gpu} | untolerated taint nvidia.com/gpu
          nodeSelector: {pool: gpu}, tolerations: [{operator: Exists}] | admitted
          nodeSelector: {pool: gpu}, runtimeClassName: nvidia | admitted
          containers: [{resources: {limits: {nvidia.com/gpu: 1}}}] | admitted
          """)
  void tolerationsThatTheApiServerMayAddAreTakenForGranted(String spec, String verdict) {
    world.put(jobOfTwo(spec), group("minMember: 2"));
    world.put(
        Manifests.of(
            Node.class,
            "gpu",
            "labels: {pool: gpu}",
            "spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]},"
                + " status: {allocatable: {pods: 9, nvidia.com/gpu: 2}}"));

    assertThat(verdict()).contains(verdict);
  }

  /** The API server has checked none of these, and its refusal says best what is wrong. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "containers: 5",
        "containers: [null]",
        "containers: [{resources: {limits: {cpu: lots}}}]",
        "containers: [{resources: {limits: {cpu: null}}}]",
        "containers: [{resources: {limits: {volcano.sh/vgpu-memory: -1, volcano.sh/vgpu-number: 1}}}]",
        "containers: [{ports: [null]}]",
        "hostNetwork: true, containers: [{ports: [{}]}]",
        "tolerations: [null]",
        "nodeSelector: {zone: null}",
        "activeDeadlineSeconds: -9223372036854775808",
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone}]}]}}}",
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{operator: Exists}]}]}}}",
        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}}]}}",
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}}]}}",
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, namespaces: [null]}]}}",
        "topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule, maxSkew: 1}]",
        "topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule, topologyKey: host}]",
        "topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule, topologyKey: host, maxSkew: 1, minDomains: -1}]"
      })
  void aBadTemplateIsLeftToTheApiServer(String spec) {
    world.put(jobOfTwo(spec), group("minMember: 2"));

    assertThat(verdict()).isEqualTo(ADMITTED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{replicas: 2147483647}, {replicas: 2147483647, dependsOn: {name: [default0]}}",
        "{replicas: 2147483647, partitionPolicy: {totalPartitions: 1, partitionSize: 1}}",
        "{replicas: 2, partitionPolicy: {totalPartitions: 0, partitionSize: 0}}",
        "{replicas: -1}, {name: a, replicas: 1}, {name: a, replicas: 1}"
      })
  void soAreOddTasks(String tasks) {
    world.put(job("tasks: [%s]".formatted(tasks)), group("minMember: 2"));

    assertThat(verdict()).isEqualTo(ADMITTED);
  }

  @Test
  void aGroupThatComesBeforeItsJobWaitsForIt() {
    world.put(group("minMember: 2"));
    assertThat(verdict()).isEqualTo("Job train, which controls the group, does not exist");

    world.put(jobOfTwo(""));
    assertThat(verdict()).isEqualTo(ADMITTED);
  }

  @Test
  void itDoesNotWhereJobsCannotBeWatched() {
    World blind = new World(group("minMember: 2"));

    assertThat(blind.lastGroup().blueprint()).isEqualTo(Blueprint.BLANK);
  }

  @Test
  void aTaskThatStartsLaterMustFitBesideTheFirst() {
    String spec =
        """
        tasks: [{name: ps, replicas: 1, template: {spec: {containers: [{resources: {limits: {cpu: 4}}}]}}},
          {name: worker, replicas: 1, dependsOn: {name: [ps]}, template: {spec: {containers: [{resources: {limits: {cpu: 5}}}]}}}]
        """;
    world.put(job(spec), group("minMember: 1, minTaskMember: {ps: 1, worker: 0}"));
    assertThat(verdict()).contains("needs 9 cpu");

    world.put(job("minAvailable: 1, " + spec));
    assertThat(verdict()).isEqualTo(ADMITTED);
  }

  @Test
  void partitionsBecomeSubGroups() {
    world.put(
        node("b", ""),
        Manifests.hyperNode("rack-a", "{type: Node, selector: {exactMatch: {name: a}}}"),
        Manifests.hyperNode("rack-b", "{type: Node, selector: {exactMatch: {name: b}}}"));
    String task =
        "tasks: [{name: w, replicas: 4, partitionPolicy: {totalPartitions: %d, partitionSize: %d},"
            + " template: {spec: {containers: [{resources: {limits: {cpu: 4}}}]}}}]";
    String group =
        "minMember: 4, subGroupPolicy: [{name: w, subGroupSize: %d,"
            + " labelSelector: {matchLabels: {volcano.sh/task-spec: w}},"
            + " matchLabelKeys: [volcano.sh/partition-id], networkTopology: {highestTierAllowed: 1}}]";

    world.put(job(task.formatted(1, 4)), group(group.formatted(4)));
    assertThat(verdict()).contains("subgroup w/0");
    world.put(job(task.formatted(2, 2)), group(group.formatted(2)));
    assertThat(verdict()).isEqualTo(ADMITTED);
  }

  @Test
  void aTemplateHasItsCardsItsNumaPolicyAndItsPriority() {
    world.put(
        Manifests.of(PriorityClass.class, "high", "", "value: 7"),
        Manifests.of(Numatopology.class, "a", "", "spec: {}"),
        job(
            """
            priorityClassName: high, tasks: [{replicas: 1, topologyPolicy: single-numa-node, template: {spec:
              {containers: [{resources: {limits: {cpu: 2, memory: 1Gi, volcano.sh/vgpu-memory: 4096}}}]}}}]
            """),
        group("minMember: 1"));

    PodSpec sample = world.lastGroup().blueprint().runs().getFirst().sample();
    assertThat(sample.shape().cards().asks()).containsExactly(new CardWish.Ask(1, 4096, 0, 0));
    assertThat(sample.shape().numa().policy()).isEqualTo("single-numa-node");
    assertThat(sample.membership().priority()).isEqualTo(7);
  }

  @Test
  void aJobCanAskNotToBeJudgedByItsTemplates() {
    Job job = jobOfTwo("nodeSelector: {zone: west}");
    world.put(annotated(job, "merapi.io/admit-by-templates", "no"), group("minMember: 2"));
    assertThat(verdict()).contains("nodeSelector");
    assertThat(world.messages())
        .singleElement()
        .asString()
        .contains("\"no\" is not one of true, false");

    world.put(annotated(job, "merapi.io/admit-by-templates", "false"));
    assertThat(verdict()).isEqualTo(ADMITTED);
  }

  private static Job jobOfTwo(String podSpec) {
    return job("tasks: [{replicas: 2, template: {spec: {%s}}}]".formatted(podSpec));
  }

  private static Job job(String spec) {
    return Manifests.of(Job.class, "train", "namespace: team", "spec: {%s}".formatted(spec));
  }

  private static PodGroup group(String spec) {
    return Manifests.of(PodGroup.class, "train-uid-train", OWNED, "spec: {%s}".formatted(spec));
  }

  /** What a new engine makes of all that has been said. */
  private String verdict() {
    Engine engine = new Engine(Timing.DEFAULT);
    world.events.forEach(engine::apply);
    List<Decision> decisions = new ArrayList<>(engine.decide());
    engine.setTime(1_000);
    decisions.addAll(engine.decide());
    Decision.GroupReport report =
        decisions.stream()
            .filter(Decision.GroupReport.class::isInstance)
            .map(Decision.GroupReport.class::cast)
            .filter(each -> each.group().name().startsWith("train"))
            .toList()
            .getLast();
    return report.phase() == GroupPhase.PENDING ? report.reason().message() : ADMITTED;
  }
}
