package io.merapi.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.ShippedQueries;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** No Prometheus Operator runs here, so these follow the selectors as it would. */
class MonitoringChartTest {
  private static final String NAME = "app.kubernetes.io/name";
  private static final List<JsonNode> EVERYTHING =
      render(
          "vgpu.enabled=true,mig.enabled=true,dra.enabled=true,numaAgent.enabled=true",
          "colocation.enabled=true,discovery.enabled=true,discovery.nodes.lldp=true",
          "monitoring.serviceMonitor.enabled=true,monitoring.serviceMonitor.labels.release=stack",
          "monitoring.alerts.enabled=true,monitoring.alerts.labels.release=stack",
          "monitoring.dashboards.enabled=true,monitoring.dashboards.labels=null");

  @Test
  void everyPodThatServesMetricsIsScrapedOnceUnderItsJob() {
    List<JsonNode> pods =
        EVERYTHING.stream()
            .map(object -> object.at("/spec/template"))
            .filter(pod -> pod.findValues("ports").toString().contains("\"metrics\""))
            .toList();
    JsonNode serviceMonitor = only("ServiceMonitor");
    List<JsonNode> services = selectedBy(serviceMonitor.at("/spec/selector"), ofKind("Service"));
    assertThat(services).hasSize(1);
    JsonNode service = services.getFirst();

    assertThat(serviceMonitor.at("/spec/endpoints/0/port"))
        .isEqualTo(service.at("/spec/ports/0/name"));
    assertThat(label(service, NAME)).isEqualTo("merapi");
    assertThat(pods.stream().filter(pod -> has(pod, service.at("/spec/selector"))))
        .extracting(pod -> label(pod, NAME))
        .containsExactly("merapi");
    assertThat(selectedBy(only("PodMonitor").at("/spec/selector"), pods))
        .hasSize(pods.size() - 1)
        .allMatch(pod -> label(pod, NAME).startsWith("merapi-"));
  }

  @Test
  void theRulesAndDashboardsArriveUnchangedUnderTheLabelsThatFindThem() {
    assertThat(only("PrometheusRule").get("spec"))
        .isEqualTo(ShippedQueries.read(ShippedQueries.RULES));
    assertThat(List.of("ServiceMonitor", "PodMonitor", "PrometheusRule"))
        .allMatch(kind -> label(only(kind), "release").equals("stack"));
    List<JsonNode> maps =
        ofKind("ConfigMap").stream()
            .filter(map -> label(map, "grafana_dashboard").equals("1"))
            .toList();
    assertThat(maps).hasSize(1);
    for (Path file : ShippedQueries.dashboardFiles()) {
      assertThat(parse(maps.getFirst().get("data").get(file.getFileName().toString()).asString()))
          .isEqualTo(ShippedQueries.read(file));
    }
  }

  /** As in an upgrade with --reuse-values from a release that had none. */
  @Test
  void withoutItsValuesNothingIsAdded() {
    assertThat(render("monitoring=null"))
        .extracting(JsonNode::toString)
        .isNotEmpty()
        .noneMatch(object ->
            object.contains("monitoring.coreos.com") || object.contains("watched-dashboards"));
  }

  private static List<JsonNode> selectedBy(JsonNode selector, List<JsonNode> objects) {
    return objects.stream()
        .filter(object -> has(object, selector.path("matchLabels")))
        .filter(object ->
            selector.path("matchExpressions").valueStream().allMatch(term -> isIn(object, term)))
        .toList();
  }

  private static boolean isIn(JsonNode object, JsonNode term) {
    String value = label(object, term.get("key").asString());
    return term.get("operator").asString().equals("In")
        && term.get("values").valueStream().map(JsonNode::asString).anyMatch(value::equals);
  }

  private static boolean has(JsonNode object, JsonNode labels) {
    return labels
        .propertyStream()
        .allMatch(wanted -> label(object, wanted.getKey()).equals(wanted.getValue().asString()));
  }

  private static String label(JsonNode object, String key) {
    return object.at("/metadata/labels").path(key).asString("");
  }

  private static JsonNode only(String kind) {
    assertThat(ofKind(kind)).as(kind).hasSize(1);
    return ofKind(kind).getFirst();
  }

  private static List<JsonNode> ofKind(String kind) {
    return EVERYTHING.stream()
        .filter(object -> object.get("kind").asString().equals(kind))
        .toList();
  }

  private static List<JsonNode> render(String... values) {
    String yaml =
        Command.run(
                Command.tool("helm"),
                "template",
                "watched",
                "manifests/merapi",
                "--set=" + String.join(",", values))
            .succeeded();
    return Stream.of(yaml.split("(?m)^---$", -1))
        .filter(document -> document.contains("\nkind: "))
        .map(MonitoringChartTest::parse)
        .toList();
  }

  private static JsonNode parse(String text) {
    return new KubernetesSerialization().unmarshal(text, JsonNode.class);
  }
}
