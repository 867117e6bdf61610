package io.merapi.server.insight;

import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An explanation as it goes over the wire, without the names that the viewer may not know. */
record ExplanationAnswer(
    String namespace,
    String podGroup,
    String queue,
    String phase,
    int minMember,
    int waitingPods,
    Map<String, Integer> podsByNode,
    Explanation.@Nullable Turn turn,
    @Nullable Start start,
    @Nullable String reason,
    @Nullable Limit limit,
    @Nullable Nodes nodes,
    List<String> reservedNodes,
    @Nullable Instant estimatedStart,
    @Nullable Instant earliestStart,
    boolean fitsOnceOthersEnd,
    List<String> remedies,
    @Nullable String lastEviction,
    List<String> warnings) {

  static final Pattern GROUP_NAME = Pattern.compile("PodGroup ([-a-z0-9]+)/[-a-z0-9.]+");

  record Start(Map<String, Integer> podsByNode, List<Name> borrowsFrom, List<Victim> victims) {}

  /** Both are null for a job that the viewer may not see. */
  record Name(@Nullable String namespace, @Nullable String name) {}

  record Victim(Name job, int pods, double gpus, String ground) {}

  record Limit(
      String scope,
      @Nullable String name,
      String resource,
      String needed,
      String available,
      String size) {}

  record Exclusion(int nodes, String objection) {}

  record Miss(String scope, @Nullable String name, String words) {}

  record Nodes(String pod, int fitting, List<Exclusion> exclusions, @Nullable Miss closest) {}

  static ExplanationAnswer of(
      Explanation explanation,
      List<String> remedies,
      @Nullable String lastEviction,
      List<String> warnings,
      Viewers.Viewer viewer,
      Subjects subjects) {
    GroupSpec group = explanation.waiting().group();
    Optional<Booking> booking = Optional.ofNullable(explanation.booking());
    Optional<Obstacles> obstacles = Optional.ofNullable(explanation.obstacles());
    return new ExplanationAnswer(
        group.ref().namespace(),
        group.ref().name(),
        group.queue(),
        explanation.phase().name().charAt(0) + wordOf(explanation.phase()).substring(1),
        group.minMember(),
        explanation.waiting().pods().size(),
        explanation.podsByNode(),
        explanation.turn(),
        explanation.prospect() instanceof Prospect.Starts start
            ? startOf(start, viewer, subjects)
            : null,
        explanation.prospect() instanceof Prospect.Waits(Reason reason)
            ? withoutOthersNames(reason.message(), viewer)
            : null,
        obstacles.map(Obstacles::limit).map(limit -> limitOf(limit, viewer)).orElse(null),
        obstacles.map(each -> nodesOf(each.nodes(), viewer)).orElse(null),
        booking.map(Booking::nodes).orElse(List.of()),
        booking.map(Booking::estimatedStart).map(Instant::ofEpochMilli).orElse(null),
        obstacles
            .map(Obstacles::relief)
            .map(Obstacles.Relief::at)
            .map(Instant::ofEpochMilli)
            .orElse(null),
        obstacles.map(Obstacles::relief).isPresent(),
        remedies,
        lastEviction == null ? null : withoutOthersNames(lastEviction, viewer),
        warnings);
  }

  private static String withoutOthersNames(String words, Viewers.Viewer viewer) {
    return GROUP_NAME
        .matcher(words)
        .replaceAll(
            name -> viewer.openAmong(Stream.of(name.group(1))).isEmpty() ? "another gang" : "$0");
  }

  private static Start startOf(Prospect.Starts start, Viewers.Viewer viewer, Subjects subjects) {
    Set<String> open =
        viewer.openAmong(
            Stream.concat(
                    start.lenders().stream(), start.victims().stream().map(Decision.Victim::group))
                .map(GroupRef::namespace));
    Function<GroupRef, Name> name =
        ref ->
            open.contains(ref.namespace())
                ? new Name(ref.namespace(), subjects.nameOf(ref))
                : new Name(null, null);
    List<Victim> victims = new ArrayList<>();
    start.victims().stream()
        .collect(
            Collectors.groupingBy(Decision.Victim::group, LinkedHashMap::new, Collectors.toList()))
        .forEach((gang, pods) ->
            victims.add(
                new Victim(
                    name.apply(gang),
                    pods.size(),
                    pods.stream().mapToDouble(Decision.Victim::gpus).sum(),
                    wordOf(pods.getFirst().ground()))));
    return new Start(start.podsByNode(), start.lenders().stream().map(name).toList(), victims);
  }

  private static Limit limitOf(Obstacles.Limit limit, Viewers.Viewer viewer) {
    String resource = limit.resource();
    return new Limit(
        wordOf(limit.scope()),
        nameOf(limit.scope(), limit.name(), viewer),
        resource,
        Resources.format(resource, limit.needed()),
        Resources.format(resource, limit.available()),
        Resources.format(resource, limit.size()));
  }

  private static Nodes nodesOf(Obstacles.NodeSurvey survey, Viewers.Viewer viewer) {
    Obstacles.Miss miss = survey.closest();
    return new Nodes(
        survey.pod(),
        survey.fitting(),
        survey.exclusions().entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .map(entry -> new Exclusion(entry.getValue(), entry.getKey()))
            .toList(),
        miss == null
            ? null
            : new Miss(
                wordOf(miss.scope()), nameOf(miss.scope(), miss.name(), viewer), miss.words()));
  }

  /** A gang's own condition names queues and HyperNodes, but no node that it does not have. */
  private static @Nullable String nameOf(
      Obstacles.Scope scope, String name, Viewers.Viewer viewer) {
    return switch (scope) {
      case CLUSTER -> null;
      case NODE -> viewer.may(Right.LIST_NODES) ? name : null;
      case QUEUE, HYPERNODE -> name;
    };
  }

  private static String wordOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
