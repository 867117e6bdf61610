package io.merapi.server.insight;

import io.merapi.hub.Hub;
import io.merapi.hub.workload.Key;
import io.merapi.kube.http.Routes;
import java.util.Map;

/** The read API of a hub, which has no nodes or pods to show. */
public final class HubApi {
  private static final Right LIST_HYPERJOBS =
      new Right("list", "training.volcano.sh", "hyperjobs", "", "");

  private final Hub hub;
  private final Reception reception;

  public HubApi(Viewers viewers, Hub hub) {
    this.hub = hub;
    reception = new Reception(viewers, this::answer);
  }

  public Routes.Reply answer(Query query) {
    return reception.answer(query);
  }

  private Object answer(Query query, Viewers.Viewer viewer) {
    return switch (query.path()) {
      case "members" -> {
        viewer.require(Right.LIST_QUEUES);
        yield Map.of("members", hub.members());
      }
      case "explanation" -> explain(query, viewer);
      default ->
          throw Rejection.badRequest(
              "this is a hub, which lists members and explains Jobs and HyperJobs: ask a member for the rest");
    };
  }

  private Object explain(Query query, Viewers.Viewer viewer) {
    String namespace = query.parameter("namespace");
    String name = query.parameter("name");
    Key.Kind kind =
        switch (namespace.isEmpty() || name.isEmpty() ? "" : query.parameter("kind")) {
          case "job" -> Key.Kind.JOB;
          case "hyperjob" -> Key.Kind.HYPERJOB;
          default ->
              throw Rejection.badRequest(
                  "a hub explains a job or a hyperjob, by its namespace and name");
        };
    Right right = kind == Key.Kind.JOB ? Right.LIST_JOBS : LIST_HYPERJOBS;
    viewer.require(right.in(namespace).to("get", name));
    return hub.explain(new Key(kind, namespace, name))
        .orElseThrow(() ->
            Rejection.notFound(
                "the hub serves no %s %s in namespace %s"
                    .formatted(query.parameter("kind"), name, namespace)));
  }
}
