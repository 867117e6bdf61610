package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.job;
import static io.merapi.controllers.admission.Manifests.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobRulesTest {
  private static final String TASKS = "tasks: [{name: a, replicas: 2, TEMPLATE}]";

  private static Findings check(String spec) {
    return JobRules.checkNew(
        JobDefaults.applied(job(spec.contains("tasks:") ? spec : spec + ", " + TASKS)),
        Manifests::pluginRules);
  }

  private static Findings checkPod(String spec) {
    return check(
            "tasks: [{template: {spec: {%s}}}]"
                .formatted(
                    spec.contains("containers:")
                        ? spec
                        : spec + ", containers: [{name: a, image: a}]"))
        .relocated(path -> path.replace("spec.tasks[0].template.spec.", ""));
  }

  private static Findings checkContainer(String fields) {
    return checkPod(
            "volumes: [{name: data}], containers: [{name: a, image: a, %s}]".formatted(fields))
        .relocated(path -> path.replace("containers[0].", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tasks: [] | spec.tasks: No task specified in job spec
          minAvailable: 3 | spec.minAvailable: job 'minAvailable' should not be greater than total replicas in tasks (3 > 2)
          runningEstimate: 2d | spec.runningEstimate: "2d" is not a duration
          plugins: {big: []} | spec.plugins: unable to find job plugin: big
          networkTopology: {highestTierAllowed: 1, highestTierName: rack} | spec.networkTopology: must not specify 'highestTierAllowed' and 'highestTierName'
          policies: [{action: AbortJob}] | spec.policies[0]: either event and exitCode should be specified
          policies: [{event: PodFailed, exitCode: 1, action: AbortJob}] | spec.policies[0]: must not specify event and exitCode simultaneously
          policies: [{exitCode: 0, action: AbortJob}] | spec.policies[0].exitCode: 0 is not a valid error code
          policies: [{exitCode: 1, action: AbortJob}, {exitCode: 1, action: RestartJob}] | spec.policies[1].exitCode: duplicate exitCode 1
          policies: [{event: Unknown, action: AbortJob}, {events: [PodFailed, Unknown], action: RestartJob}] | spec.policies[1].events[1]: duplicate event Unknown
          policies: [{events: ['*', PodFailed], action: AbortJob}] | spec.policies: if there's * here, no other policy should be here
          policies: [{event: OutOfSync, action: AbortJob}] | spec.policies[0].event: invalid policy event OutOfSync
          policies: [{event: PodFailed, action: SyncJob}] | spec.policies[0].action: invalid policy action "SyncJob"
          policies: [{event: PodFailed, action: AbortJob, timeout: -1s}] | spec.policies[0].timeout: must not be negative
          volumes: [{volumeClaimName: a}] | spec.volumes[0].mountPath: mountPath is required
          volumes: [{mountPath: /a}] | spec.volumes[0]: either VolumeClaim or VolumeClaimName must be specified
          volumes: [{mountPath: /a, volumeClaimName: a, volumeClaim: {}}] | spec.volumes[0]: conflict
          volumes: [{mountPath: /a, volumeClaimName: A_}] | spec.volumes[0].volumeClaimName: invalid VolumeClaimName A_
          volumes: [{mountPath: /a, volumeClaim: {accessModes: one}}] | spec.volumes[0].volumeClaim.accessModes: must be a list
          volumes: [{mountPath: /a, volumeClaim: {}}, {mountPath: /a, volumeClaimName: a}] | spec.volumes[1].mountPath: duplicated mountPath: /a
          tasks: [{name: default1, TEMPLATE}, {TEMPLATE}] | spec.tasks[1].name: duplicated task name default1
          tasks: [{replicas: 65536, TEMPLATE}] | spec.tasks[0].replicas: must be at most 65535
          minAvailable: 1, tasks: [{name: a, replicas: 1, minAvailable: 2, TEMPLATE}] | spec.tasks[0].minAvailable: 'minAvailable' is greater than 'replicas' in task: a, job: train
          tasks: [{policies: [{action: AbortJob}], TEMPLATE}] | spec.tasks[0].policies[0]: either event
          tasks: [{dependsOn: {name: [b]}, TEMPLATE}] | spec.tasks[0].dependsOn.name[0]: job has dependencies between tasks, but doesn't form a directed acyclic graph(DAG): there is no task b
          tasks: [{name: a, dependsOn: {name: [b, c]}, TEMPLATE}, {name: b, dependsOn: {name: [a]}, TEMPLATE}, {name: c, TEMPLATE}] | spec.tasks: job has dependencies between tasks, but doesn't form a directed acyclic graph(DAG): a cycle holds back a, b
          tasks: [{replicas: 5, partitionPolicy: {totalPartitions: 2, partitionSize: 2}, TEMPLATE}] | spec.tasks[0].replicas: 'Replicas' are not equal to TotalPartitions*PartitionSize
          tasks: [{replicas: 4, minAvailable: 3, partitionPolicy: {totalPartitions: 2, partitionSize: 2, minPartitions: 1}, TEMPLATE}] | spec.tasks[0].minAvailable: 'MinAvailable' is not equal to MinPartitions*PartitionSize
          tasks: [{partitionPolicy: {totalPartitions: 65536, partitionSize: 65536}, TEMPLATE}] | spec.tasks[0].replicas: 'Replicas' are not equal
          tasks: [{partitionPolicy: {totalPartitions: 0, partitionSize: 2}, TEMPLATE}] | spec.tasks[0].partitionPolicy.totalPartitions: 'TotalPartitions' must be greater than 0
          tasks: [{partitionPolicy: {totalPartitions: 2, partitionSize: 0}, TEMPLATE}] | spec.tasks[0].partitionPolicy.partitionSize: 'PartitionSize' must be greater than 0
          tasks: [{topologyPolicy: restricted, TEMPLATE}] | spec.tasks[0].template.spec.containers[0].resources.requests[cpu]: the cpu request isn't an integer
          tasks: [{}] | spec.tasks[0].template.spec.containers: a pod needs at least one container
          """)
  void refuses(String spec, String fault) {
    assertThat(lines(check(spec).faults())).singleElement().asString().startsWith(fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          containers: [null] | containers[0]: must not be null
          containers: {name: a} | containers: must be a list
          containers: [{image: a}] | containers[0].name: is required
          containers: [{name: a}] | containers[0].image: is required
          containers: [{name: Main, image: a}] | containers[0].name: "Main" must be at most 63 lower-case
          initContainers: [{name: a, image: a}] | initContainers[0].name: "a" is used twice
          restartPolicy: never | restartPolicy: "never" must be one of Always, OnFailure, Never
          hostNetwork: 'yes' | hostNetwork: must be true or false
          activeDeadlineSeconds: 1.5 | activeDeadlineSeconds: must be a whole number
          nodeSelector: {a/b/c: d} | nodeSelector[a/b/c]: the key must be
          nodeSelector: {a: b c} | nodeSelector[a]: "b c" must be at most 63
          tolerations: [{key: a, operator: Exists, value: b}] | tolerations[0].value: must be empty
          resources: {requests: {cpu: 6}, limits: {cpu: 4}} | resources.requests[cpu]: must be less than or equal to cpu limit of 4
          resources: {requests: {cpu: 2}}, containers: [{name: a, image: a, resources: {requests: {cpu: 4}}}] | resources.requests[cpu]: must be greater than or equal to aggregate container requests of 4
          """)
  void refusesInAPod(String spec, String fault) {
    assertThat(lines(checkPod(spec).faults())).singleElement().asString().startsWith(fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          args: [sleep, 5] | args[1]: must be a string: put it in quotes
          env: [{name: A, value: b, valueFrom: {}}] | env[0]: may have value or valueFrom
          ports: [{containerPort: 70000}] | ports[0].containerPort: must be from 1 to 65535
          volumeMounts: [{name: date, mountPath: /a}] | volumeMounts[0].name: the template has no volume "date"
          resources: {limits: {memory: 4GB}} | resources.limits[memory]: "4GB" is not a quantity
          resources: {limits: {cpu: -1}} | resources.limits[cpu]: Invalid value: "-1": must be greater than or equal to 0
          resources: {limits: {gpu: 1}} | resources.limits[gpu]: must be a standard resource
          resources: {limits: {nvidia.com/gpu: 0.5}} | resources.limits[nvidia.com/gpu]: Invalid value: "0.5": must be an integer
          resources: {requests: {nvidia.com/gpu: 1}} | resources.limits[nvidia.com/gpu]: must be set
          resources: {requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 2}} | resources.requests[nvidia.com/gpu]: must be equal to
          """)
  void refusesInAContainer(String fields, String fault) {
    assertThat(lines(checkContainer(fields).faults())).singleElement().asString().startsWith(fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          policies: [{event: JobUpdated, action: AbortJob}] | spec.policies[0].event: has no effect
          policies: [{event: PodPending, action: AbortJob}] | spec.policies[0].event: has no effect
          policies: [{event: PodFailed, action: RestartPartition}] | spec.policies[0].action: with no partitionPolicy
          policies: [{exitCode: 1, action: SyncJob}] | spec.policies[0].action: nothing is done on this exit code: invalid policy action "SyncJob"
          policies: [{event: PodFailed, action: ResumeJob}] | spec.policies[0].action: has no effect
          tasks: [{policies: [{event: Unknown, action: AbortJob}], TEMPLATE}] | spec.tasks[0].policies[0].event: has no effect
          minSuccess: 3 | spec.minSuccess: is more than the 2 replicas
          tasks: [{dependsOn: {iteration: Any}, TEMPLATE}] | spec.tasks[0].dependsOn.iteration: is neither
          tasks: [{template: {spec: {containers: [{name: a, image: a, comand: [a]}]}}}] | spec.tasks[0].template.spec.containers[0].comand: unknown field; did you mean command?
          tasks: [{template: {spec: {novelty: 1, containers: [{name: a, image: a}]}}}] | spec.tasks[0].template.spec.novelty: unknown field
          """)
  void acceptsWithAWarning(String spec, String warning) {
    assertThat(check(spec).faults()).isEmpty();
    assertThat(lines(check(spec).warnings())).singleElement().asString().startsWith(warning);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runningEstimate: 1h30m, policies: [{event: PodFailed, events: [PodFailed], action: RestartPod, timeout: 0s}]",
        "policies: [{event: '*', action: RestartJob}, {exitCode: 3, action: AbortJob}]",
        "tasks: [{name: a, dependsOn: {name: [b, b]}, TEMPLATE}, {name: b, replicas: 65535, TEMPLATE}]",
        "tasks: [{topologyPolicy: restricted, template: {metadata: {creationTimestamp: null}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 2000m, memory: 1e9}}, livenessProbe: {tcpSocket: {port: ssh}}}]}}}]"
      })
  void acceptsInSilence(String spec) {
    assertThat(check(spec).faults()).isEmpty();
    assertThat(check(spec).warnings()).isEmpty();
  }

  @Test
  void givesEveryFaultAtOnce() {
    assertThat(
            check(
                    "minAvailable: 9, plugins: {big: []}, tasks: [{name: a}, {name: a, template: {spec: {containers: [{name: a, args: a}]}}}]")
                .faults())
        .extracting(Fault::path)
        .containsExactly(
            "spec.minAvailable",
            "spec.tasks[0].template.spec.containers",
            "spec.tasks[1].name",
            "spec.tasks[1].template.spec.containers[0].args",
            "spec.tasks[1].template.spec.containers[0].image",
            "spec.plugins");
  }

  @Test
  void aStoredVolumeMayHaveBothClaimFields() {
    Job job = job("volumes: [{mountPath: /a, volumeClaimName: a, volumeClaim: {}}], " + TASKS);

    assertThat(JobRules.check(JobDefaults.applied(job), Manifests::pluginRules).faults()).isEmpty();
  }

  @Test
  void hostNamesMustFitAtTheHighestIndex() {
    String tasks = "tasks: [{name: %s, replicas: 11, TEMPLATE}]".formatted("t".repeat(55));

    assertThat(check(tasks).faults()).isEmpty();
    assertThat(lines(check("plugins: {svc: []}, " + tasks).faults()))
        .singleElement()
        .asString()
        .contains("t-10 must be no more than 63 characters");
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "999999999, 0", "0, 1", "-1, 1", "many, 1", "9999999999, 1"})
  void theLimitOnContainerRestartsIsAPositiveInteger(String value, int faults) {
    Job job = JobDefaults.applied(job(TASKS));
    job.getMetadata().setAnnotations(Map.of(JobNames.MAX_CONTAINER_RESTARTS, value));

    assertThat(JobRules.check(job, Manifests::pluginRules).faults()).hasSize(faults);
  }
}
