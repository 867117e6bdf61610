package io.merapi.kube.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Closes the connections of callers that keep a server waiting, for a request or for the rest of
 * one. Vert.x's own idle time-out would also cut a call that we hold. Only the event loop uses
 * this.
 */
final class Timeouts {
  private static final int CHECKS_IN_A_WAIT = 8;

  private final Map<HttpConnection, Caller> callers = new HashMap<>();

  private static final class Caller {
    @Nullable HttpServerRequest latest;
    int checksInVain;

    boolean awaitsOurAnswer() {
      return latest != null && latest.isEnded() && !latest.response().ended();
    }
  }

  Timeouts(Vertx vertx, Duration patience) {
    vertx.setPeriodic(patience.dividedBy(CHECKS_IN_A_WAIT).toMillis(), _ -> check());
  }

  void noteConnection(HttpConnection connection) {
    callers.put(connection, new Caller());
    connection.closeHandler(_ -> callers.remove(connection));
  }

  void noteRequest(HttpServerRequest request) {
    Caller caller = callers.get(request.connection());
    if (caller != null) {
      caller.latest = request;
      caller.checksInVain = 0;
    }
  }

  private void check() {
    Map.copyOf(callers)
        .forEach((connection, caller) -> {
          caller.checksInVain = caller.awaitsOurAnswer() ? 0 : caller.checksInVain + 1;
          if (caller.checksInVain > CHECKS_IN_A_WAIT) {
            connection.close();
          }
        });
  }
}
