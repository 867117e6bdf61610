package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PreferredSchedulingTerm;
import io.fabric8.kubernetes.api.model.Toleration;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.NodePreference;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Preferences;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a pod would like of its node, as values that are equal when they say the same. */
final class PodPreferences {
  private PodPreferences() {}

  static Preferences of(Pod pod, PodTerms terms, boolean isAgent) {
    if (Pods.nodeOf(pod) != null) {
      return Preferences.forCompany(terms.companyOf(pod));
    }
    return new Preferences(
        nodeAffinityOf(pod),
        new Untolerated(List.copyOf(Absent.asEmpty(pod.getSpec().getTolerations()))),
        imagesOf(pod),
        terms.companyOf(pod),
        PodTerms.preferredSpreadOf(pod),
        PodStrategy.of(pod, _ -> {}),
        NodePreference.NONE,
        isAgent);
  }

  private static NodePreference nodeAffinityOf(Pod pod) {
    Affinity affinity = pod.getSpec().getAffinity();
    List<PreferredSchedulingTerm> terms =
        affinity == null || affinity.getNodeAffinity() == null
            ? List.of()
            : Absent.asEmpty(
                affinity.getNodeAffinity().getPreferredDuringSchedulingIgnoredDuringExecution());
    List<Wish> wishes =
        terms.stream()
            .filter(term -> term.getPreference() != null && term.getWeight() != null)
            .map(term -> new Wish(NodeRules.matching(term.getPreference()), term.getWeight()))
            .toList();
    return wishes.isEmpty() ? NodePreference.NONE : new Wishes(wishes);
  }

  private static List<String> imagesOf(Pod pod) {
    return Stream.of(pod.getSpec().getInitContainers(), pod.getSpec().getContainers())
        .flatMap(containers -> Absent.asEmpty(containers).stream())
        .map(Container::getImage)
        .filter(Objects::nonNull)
        // Nodes list every image with its tag. A colon before the last slash is a registry's port.
        .map(image -> image.lastIndexOf(':') > image.lastIndexOf('/') ? image : image + ":latest")
        .toList();
  }

  private record Wish(NodeRule rule, int weight) {}

  private record Wishes(List<Wish> wishes) implements NodePreference {
    @Override
    public double of(NodeSpec node) {
      return wishes.stream()
          .filter(wish -> wish.rule().objection(node) == null)
          .mapToDouble(Wish::weight)
          .sum();
    }
  }

  private record Untolerated(List<Toleration> tolerations) implements NodePreference {
    @Override
    public double of(NodeSpec node) {
      return (double)
          node.drawbacks().softTaints().stream()
              .filter(taint -> !NodeRules.tolerate(tolerations, taint))
              .count();
    }
  }
}
