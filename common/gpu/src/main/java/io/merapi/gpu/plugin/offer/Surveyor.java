package io.merapi.gpu.plugin.offer;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.node.NodeSurveyor;
import io.merapi.gpu.plugin.settings.LiveSettings;
import io.merapi.gpu.plugin.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/** Surveys the node under Volcano's ConfigMaps, on one thread. */
public final class Surveyor {
  private final NodeSurveyor base;
  private final LiveSettings settings;
  private final Supplier<Optional<ConfigMap>> deviceConfig;
  private final Supplier<Optional<ConfigMap>> nodeConfig;

  public Surveyor(
      NodeSurveyor base,
      LiveSettings settings,
      Supplier<Optional<ConfigMap>> deviceConfig,
      Supplier<Optional<ConfigMap>> nodeConfig) {
    this.base = base;
    this.settings = settings;
    this.deviceConfig = deviceConfig;
    this.nodeConfig = nodeConfig;
  }

  /**
   * Looks at the node.
   *
   * @param pods those on it that have not ended
   * @param found the needs that are known not to be met
   */
  public Survey survey(
      Node node, List<Pod> pods, Map<Need, String> found, Function<Settings, Terms> ownTerms) {
    LiveSettings.Verdict configuration =
        settings.update(
            deviceConfig.get(),
            nodeConfig.get(),
            pods.stream().anyMatch(pod -> Metadata.annotation(pod, VgpuNames.GRANTS).isPresent()));
    Settings inForce = configuration.settings();
    Terms terms = ownTerms.apply(inForce);
    Map<Need, String> problems = new TreeMap<>(found);
    problems.putAll(terms.problems());
    configuration.hold().ifPresent(hold -> problems.put(Need.SETTINGS, hold));
    NodeSurvey survey =
        base.survey(
            node,
            pods,
            problems,
            card ->
                inForce
                    .exclusion(card, settings.isForMig())
                    .or(() -> terms.exclusion().apply(card)),
            configuration.notices());
    String name = node.getMetadata().getName();
    return new Survey(
        survey.withNotices(strangers(inForce, survey)).withNotices(terms.notices()),
        configuration,
        pods.stream()
            .flatMap(pod -> Grant.all(pod, name, inForce.units().names()).stream())
            .toList(),
        settings.isForMig() ? Card.MIG_MODE : Card.SHARED_MODE,
        terms.annotations());
  }

  private static List<String> strangers(Settings settings, NodeSurvey survey) {
    if (survey.gpus().problem().isPresent()) {
      return List.of();
    }
    Set<String> names = new TreeSet<>(settings.filtered());
    survey.cards().forEach(card -> names.removeIf(card::isNamed));
    return names.stream()
        .map(name -> "filterdevices names " + name + ", which is no card of this node")
        .toList();
  }
}
