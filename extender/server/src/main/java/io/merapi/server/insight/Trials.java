package io.merapi.server.insight;

import io.merapi.api.batch.Job;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Room;
import io.merapi.api.hub.Trial;
import io.merapi.engine.Engine;
import io.merapi.engine.inquiry.Chances;
import io.merapi.engine.protocol.Chance;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.kube.Failures;
import io.merapi.kube.Serialization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What a member tells its hub. */
record Trials(Counsel counsel) {
  private static final int MOST_AHEAD = 512;

  /** One trial must not keep the engine from its work for long. */
  private static final long MOST_PODS_AHEAD = 20_000;

  Room room(Viewers.Viewer viewer) {
    if (!viewer.may(Right.LIST_NODES)) {
      viewer.require(Right.LIST_JOBS);
    }
    return counsel.ask(engine -> {
      Chances chances = engine.chances();
      Resources free = chances.free();
      return new Room(
          chances.size().amounts(),
          free.amounts(),
          free.plus(chances.heldUnder(HubNames.HUB)).amounts());
    });
  }

  Trial.Reply answer(Query query, Viewers.Viewer viewer) {
    Trial trial = read(query.body());
    Stream.concat(Stream.of(trial.job()), trial.ahead().stream())
        .map(job -> job.getMetadata().getNamespace())
        .distinct()
        .forEach(namespace -> Explanations.requireRightToTry(viewer, namespace));
    return counsel.ask(
        engine -> new Trial.Reply(answer(trial, engine), engine.chances().free().amounts()));
  }

  private Trial.Answer answer(Trial trial, Engine engine) {
    GroupSpec group;
    try {
      group = foresee(trial.job());
    } catch (IllegalArgumentException unusable) {
      return Trial.Answer.never(Failures.describe(unusable));
    }
    List<GroupSpec> ahead = new ArrayList<>();
    long pods = 0;
    for (Job job : trial.ahead()) {
      try {
        ahead.add(foresee(job));
        pods += runsOf(ahead.getLast()).mapToLong(Blueprint.Run::count).sum();
      } catch (IllegalArgumentException _) {
        // It will take no room.
      }
    }
    Map<String, Map<String, Long>> charges = new HashMap<>();
    runsOf(group)
        .map(Blueprint.Run::sample)
        .forEach(pod ->
            charges.put(
                Objects.requireNonNull(pod.membership()).role(), pod.shape().request().amounts()));
    Chance chance =
        pods > MOST_PODS_AHEAD
            ? new Chance.Later("too many pods are on their way to it")
            : engine.chances().of(group, ahead);
    return switch (chance) {
      case Chance.Now() -> new Trial.Answer(Trial.Start.NOW, "", charges);
      case Chance.Later(String why) -> new Trial.Answer(Trial.Start.LATER, anonymous(why), charges);
      case Chance.Never(String why) -> Trial.Answer.never(anonymous(why));
    };
  }

  private GroupSpec foresee(Job job) {
    GroupSpec group = counsel.foresee(job);
    Submission.requireFewKinds(runsOf(group).map(Blueprint.Run::sample).toList());
    return group;
  }

  private static Stream<Blueprint.Run> runsOf(GroupSpec group) {
    return Objects.requireNonNull(group.blueprint()).runs().stream();
  }

  /** The hub shows it to a tenant, of whose rights here nothing is known. */
  private static String anonymous(String reason) {
    return ExplanationAnswer.GROUP_NAME.matcher(reason).replaceAll("another gang");
  }

  private static Trial read(String body) {
    try {
      Trial trial = Serialization.shared().convertValue(Submission.treeOf(body), Trial.class);
      boolean areNamed =
          Stream.concat(Stream.of(trial.job()), trial.ahead().stream())
              .allMatch(job ->
                  job != null
                      && job.getMetadata().getNamespace() != null
                      && job.getMetadata().getName() != null);
      if (!areNamed || trial.ahead().size() > MOST_AHEAD) {
        throw new IllegalArgumentException(
            "it needs a job, and at most %d ahead, each with a namespace and a name"
                .formatted(MOST_AHEAD));
      }
      return trial;
    } catch (RuntimeException unreadable) {
      throw Rejection.badRequest("the body cannot be read: " + Failures.describe(unreadable));
    }
  }
}
