package io.merapi.server.insight;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.kube.Failures;
import io.merapi.kube.http.Routes;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Learns who asks, keeps each user to a few queries at once, and puts failures into words. */
final class Reception {
  /** For each user, so that none can keep the others out. */
  private static final int MOST_AT_ONCE = 8;

  private static final Logger LOG = LoggerFactory.getLogger(Reception.class);

  private final Viewers viewers;
  private final BiFunction<Query, Viewers.Viewer, Object> answers;
  private final Multiset<String> underWay = ConcurrentHashMultiset.create();

  Reception(Viewers viewers, BiFunction<Query, Viewers.Viewer, Object> answers) {
    this.viewers = viewers;
    this.answers = answers;
  }

  Routes.Reply answer(Query query) {
    try {
      return new Routes.Reply(
          200, "application/json", answerInTurn(query, viewers.of(query.token())));
    } catch (Rejection rejection) {
      return Routes.Reply.text(rejection.status(), String.valueOf(rejection.getMessage()));
    } catch (KubernetesClientException failure) {
      return Routes.Reply.text(
          503, "the API server cannot say what you may see: " + Failures.describe(failure));
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof TimeoutException) {
        return Routes.Reply.text(503, "the scheduler is too busy to answer; try again");
      }
      LOG.error("The engine cannot answer a query for {}", query, failure);
      return Routes.Reply.text(500, "the scheduler cannot answer this; its log says why");
    }
  }

  private String answerInTurn(Query query, Viewers.Viewer viewer) {
    try {
      if (underWay.add(viewer.name(), 1) >= MOST_AT_ONCE) {
        throw Rejection.tooMany("you have too many queries under way; try again");
      }
      return JsonMapper.shared().writeValueAsString(answers.apply(query, viewer));
    } finally {
      underWay.remove(viewer.name());
    }
  }
}
