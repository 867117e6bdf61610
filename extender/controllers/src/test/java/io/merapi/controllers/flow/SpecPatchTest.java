package io.merapi.controllers.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.JobSpec;
import org.junit.jupiter.api.Test;

class SpecPatchTest {
  private static final String TEMPLATE =
      """
      queue: research
      maxRetry: 5
      minAvailable: 2
      plugins: {env: [], ssh: [--ssh-port=22]}
      policies: [{event: PodFailed, action: RestartJob}]
      networkTopology: {mode: hard, highestTierAllowed: 1}
      volumes: [{mountPath: /in, volumeClaimName: in}, {mountPath: /out, volumeClaim: {volumeName: v}}]
      tasks:
        - {name: default0, replicas: 1}
        - name: worker
          replicas: 2
          maxRetry: 4
          template:
            spec:
              nodeSelector: {disk: ssd}
              securityContext: {runAsUser: 1}
              tolerations: [{key: gpu, effect: NoSchedule}]
              volumes: [{name: data, emptyDir: {}}]
              containers:
                - {name: helper, image: h}
                - name: main
                  image: old
                  args: [a, b]
                  env: [{name: A, valueFrom: {fieldRef: {fieldPath: x}}}, {name: B, value: b}]
                  resources: {limits: {cpu: 1, memory: 1Gi}}
      """;

  private static JobSpec spec(String yaml) {
    return FlowRun.YAML.unmarshal(yaml, JobSpec.class);
  }

  @Test
  void mergesAsVolcanosDesignSays() {
    JobSpec template = spec(TEMPLATE);
    JobSpec patch =
        spec(
            """
            queue: night
            plugins: {ssh: [], svc: []}
            policies: [{event: PodEvicted, action: AbortJob}]
            networkTopology: {mode: soft, highestTierName: rack}
            volumes: [{mountPath: /out, volumeClaimName: out}]
            tasks:
              - name: worker
                replicas: 8
                template:
                  spec:
                    nodeSelector: {zone: a}
                    securityContext: {runAsGroup: 2}
                    tolerations: [{key: gpu, effect: NoExecute}, {key: gpu, effect: PreferNoSchedule}]
                    volumes: [{name: data, secret: {secretName: s}}]
                    containers:
                      - {name: main, image: new, args: [c], env: [{name: A, value: a}], resources: {limits: {cpu: 2}}}
                      - {name: extra, image: e}
              - {name: added, replicas: 1}
            """);

    assertThat(SpecPatch.apply(template, patch))
        .isEqualTo(
            spec(
                """
                queue: night
                maxRetry: 5
                minAvailable: 2
                plugins: {env: [], ssh: [], svc: []}
                policies: [{event: PodEvicted, action: AbortJob}]
                networkTopology: {mode: soft, highestTierName: rack}
                volumes: [{mountPath: /in, volumeClaimName: in}, {mountPath: /out, volumeClaimName: out}]
                tasks:
                  - {name: default0, replicas: 1}
                  - name: worker
                    replicas: 8
                    maxRetry: 4
                    template:
                      spec:
                        nodeSelector: {disk: ssd, zone: a}
                        securityContext: {runAsGroup: 2}
                        tolerations: [{key: gpu, effect: NoExecute}, {key: gpu, effect: PreferNoSchedule}]
                        volumes: [{name: data, secret: {secretName: s}}]
                        containers:
                          - {name: helper, image: h}
                          - name: main
                            image: new
                            args: [c]
                            env: [{name: A, value: a}, {name: B, value: b}]
                            resources: {limits: {cpu: 2, memory: 1Gi}}
                          - {name: extra, image: e}
                  - {name: added, replicas: 1}
                """));
    assertThat(template).isEqualTo(spec(TEMPLATE));
  }

  @Test
  void theDefaultsThatTheApiServerAddsToAPatchChangeNothing() {
    assertThat(SpecPatch.apply(spec(TEMPLATE), spec("queue: default\nmaxRetry: 3")))
        .isEqualTo(spec(TEMPLATE));
  }

  @Test
  void aTaskWithNoNameIsMatchedByItsPlaceOrItsDefaultName() {
    JobSpec template = spec("tasks: [{name: first, replicas: 1}, {replicas: 1}]");

    JobSpec patched =
        SpecPatch.apply(template, spec("tasks: [{replicas: 2}, {name: default1, replicas: 3}]"));

    assertThat(patched)
        .isEqualTo(spec("tasks: [{name: first, replicas: 2}, {name: default1, replicas: 3}]"));
  }

  @Test
  void aMalformedPodTemplateIsPassedOnForAdmissionToRefuse() {
    JobSpec odd =
        spec(
            "tasks: [{name: worker, template: {spec: {containers: [7, {name: main, env: x}], volumes: x}}}]");

    assertThat(SpecPatch.withVariable(odd, "A", "a")).isEqualTo(odd);
    assertThat(SpecPatch.apply(spec(TEMPLATE), odd).tasks().getLast().template())
        .asString()
        .contains("\"volumes\":\"x\"");
  }
}
