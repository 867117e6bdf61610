package io.merapi.controllers.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.batch.Job;
import io.merapi.policy.job.Companion;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandInsTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private final Job job =
      read(
          "metadata: {namespace: lab, name: job}, spec: {tasks: [{name: head, template: {metadata: {labels: {app: ray}}}}]}",
          Job.class);

  private static <T> T read(String fields, Class<T> type) {
    return YAML.unmarshal("--- {" + fields + "}", type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          clusterIP: None, selector: {volcano.sh/job-name: job} | true | true
          clusterIP: None, selector: {app: ray, volcano.sh/task-spec: head} | true | true
          clusterIP: 10.0.0.7, selector: {app: ray} | false | true
          clusterIP: None, selector: {app: shop} | false | false
          clusterIP: None | false | false
          """)
  void aUsersServiceMustSelectTheJobsPods(String spec, boolean asHeadless, boolean asAddress) {
    Service service = read("metadata: {name: job}, spec: {%s}".formatted(spec), Service.class);

    assertThat(StandIns.serves(service, new Companion.HeadlessService("job", false), job))
        .isEqualTo(asHeadless);
    assertThat(StandIns.serves(service, new Companion.Service("job", "head", Map.of()), job))
        .isEqualTo(asAddress);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: job | app: ray | true
          name: job | app: shop | false
          deletionTimestamp: '2026-01-01T00:00:00Z' | app: ray | false
          ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: job, uid: old, controller: true}] | app: ray | false
          """)
  void soMustANetworkPolicyThatIsToStay(String metadata, String labels, boolean serves) {
    NetworkPolicy policy =
        read(
            "metadata: {%s}, spec: {podSelector: {matchLabels: {%s}}}".formatted(metadata, labels),
            NetworkPolicy.class);

    assertThat(StandIns.serves(policy, new Companion.NetworkPolicy("job"), job)).isEqualTo(serves);
  }
}
