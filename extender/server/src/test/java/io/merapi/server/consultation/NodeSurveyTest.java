package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.configuration.ExtenderSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NodeSurveyTest {
  @AutoClose private final StubService stub = new StubService();
  private final Inventory inventory = new Inventory();
  private final Pod pod = pod("train-0", null);

  NodeSurveyTest() {
    for (String name : List.of("a", "b", "c")) {
      inventory.observe(
          null, new NodeBuilder().withNewMetadata().withName(name).withUid(name).and().build());
      inventory.describeNode(name, spec(name, Map.of()));
    }
  }

  @Test
  void anUpdateAsksOnlyAboutChangedNodesAndKeepsTheOtherAnswers() throws CallFailure {
    stub.reply("predicate", _ -> "{'status': 'too hot'}");
    Inventory.Moment then = inventory.now();
    Answer first = survey(null);
    stub.reply("predicate", _ -> "{}");

    inventory.observe(null, pod("other-0", "b"));
    inventory.describeNode("c", spec("c", Map.of("trainer:1", 100L)));
    Answer second = survey(new Interview.Earlier(first, then));

    assertThat(stub.callsOf("predicate")).hasSize(4);
    assertThat(Objects.requireNonNull(second.verdicts()).refusals()).containsOnlyKeys("a", "c");
  }

  private Answer survey(Interview.@Nullable Earlier earlier) throws CallFailure {
    ExtenderSettings settings = Rig.settings("http://" + stub.address(), "", "predicate");
    try (Service service = new Service(settings, new SimpleMeterRegistry());
        Session session = new Session(settings, service, inventory.snapshot(_ -> false))) {
      return new NodeSurvey(session, pod, NodeRule.ANY_NODE, inventory.now()).conduct(earlier);
    }
  }

  private static NodeSpec spec(String name, Map<String, Long> images) {
    return new NodeSpec(
        name, Map.of(), List.of(), Resources.NONE, NodeSpec.Drawbacks.NONE, images, NodeCards.NONE);
  }

  private static Pod pod(String name, @Nullable String node) {
    return new PodBuilder()
        .withNewMetadata()
        .withNamespace("team")
        .withName(name)
        .withUid(name)
        .and()
        .withNewSpec()
        .withNodeName(node)
        .and()
        .build();
  }
}
