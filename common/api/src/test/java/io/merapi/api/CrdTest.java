package io.merapi.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.Job;
import io.merapi.api.bus.Command;
import io.merapi.api.colocation.ColocationConfiguration;
import io.merapi.api.data.DataSource;
import io.merapi.api.data.DataSourceClaim;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobTemplate;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.shard.NodeShard;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.training.HyperJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class CrdTest {
  private static final Path COMMITTED = Path.of("../../manifests/merapi/crds");
  private static final Path VOLCANO = Path.of("../../../shared/data/volcano-crds");
  private static final String UPDATE = "crds.update";

  static final List<Class<? extends HasMetadata>> KINDS =
      List.of(
          PodGroup.class,
          Queue.class,
          HyperNode.class,
          Command.class,
          Numatopology.class,
          NodeShard.class,
          ColocationConfiguration.class,
          Job.class,
          CronJob.class,
          JobFlow.class,
          JobTemplate.class);

  static final List<Class<? extends HasMetadata>> OF_A_HUB =
      List.of(HyperJob.class, DataSource.class, DataSourceClaim.class, Dispatch.class);

  @ParameterizedTest
  @FieldSource({"KINDS", "OF_A_HUB"})
  void committedCrdIsWhatTheClassesGenerate(
      Class<? extends HasMetadata> type, @TempDir Path scratch) throws IOException {
    Path file = COMMITTED.resolve(GeneratedCrds.fileName(type));
    String generated = GeneratedCrds.yaml(type, scratch);
    if (Boolean.getBoolean(UPDATE)) {
      Files.writeString(file, generated);
    }
    assertThat(file).as("stale: run ./mvnw -pl common/api test -D" + UPDATE).hasContent(generated);
  }

  @ParameterizedTest
  @FieldSource("KINDS")
  void crdSaysWhatVolcanosSays(Class<? extends HasMetadata> type) throws IOException {
    assumeTrue(Files.isDirectory(VOLCANO), "Volcano's CRDs are not at " + VOLCANO);
    String file = GeneratedCrds.fileName(type);
    assertThat(facts(COMMITTED.resolve(file)))
        .hasSizeGreaterThan(
            type == NodeShard.class
                ? 15
                : type == Command.class || type == Numatopology.class ? 25 : 50)
        .containsExactlyInAnyOrderElementsOf(facts(VOLCANO.resolve(file)));
  }

  /**
   * Every leaf of the CRD as "path=value", apart from prose and the Kubernetes types that ours
   * leave open.
   */
  private static List<String> facts(Path file) throws IOException {
    ObjectNode crd = GeneratedCrds.read(file);
    crd.withObject("/metadata").remove("annotations");
    return leaves("", crd)
        .filter(fact -> !fact.matches("(?s).*(/description|validations/\\d+/message)=.*"))
        .filter(fact -> !fact.endsWith("/priority=0.0"))
        .filter(fact -> !fact.matches("(?s).*/(template|volumeClaim)/(?!type=).*"))
        .toList();
  }

  private static Stream<String> leaves(String path, JsonNode node) {
    if (node.isObject() && !node.isEmpty()) {
      return node.propertyStream()
          .flatMap(field -> leaves(path + "/" + field.getKey(), field.getValue()));
    }
    if (node.isArray()) {
      boolean ordered = !path.endsWith("/enum") && !path.endsWith("/required");
      return IntStream.range(0, node.size())
          .boxed()
          .flatMap(index -> leaves(ordered ? path + "/" + index : path, node.get(index)));
    }
    return Stream.of(path + "=" + (node.isNumber() ? node.asDouble() : node));
  }
}
