package io.merapi.kube.http;

import io.merapi.kube.Failures;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a {@link WebServer} answers. Each call has its own virtual thread, so handlers may block.
 */
public final class Routes {
  private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
  // Reads as Go's encoding/json does, since our callers are written against that.
  private static final JsonMapper JSON =
      JsonMapper.builderWithJackson2Defaults()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private final List<Consumer<Router>> routes = new ArrayList<>();

  /** Answers a JSON request, for as long as that takes. */
  @FunctionalInterface
  public interface JsonHandler<T> {
    /**
     * Returns what to send back as JSON, or throws {@link BadRequestException}.
     *
     * @param hungUp completes, on the server's event loop, if the caller leaves before the answer
     */
    Object answer(T request, CompletionStage<?> hungUp) throws Exception;
  }

  /** Answers a request of any path and form. */
  @FunctionalInterface
  interface RawHandler {
    Reply answer(String path, Buffer body, CompletionStage<?> hungUp) throws Exception;
  }

  /** A request of any method, with the first value of each parameter. */
  public record Call(String path, Map<String, String> parameters, MultiMap headers, String body) {
    /** Empty if it is not given. */
    public String header(String name) {
      return Objects.requireNonNullElse(headers.get(name), "");
    }
  }

  /** A complete answer. */
  public record Reply(int status, String contentType, String body) {
    public static Reply text(int status, String line) {
      return new Reply(status, "text/plain; charset=utf-8", line + "\n");
    }
  }

  /** Adds a route that takes and gives JSON. A larger body gets 413, and a malformed one 400. */
  public <T> Routes post(String path, Class<T> type, int maxBodyBytes, JsonHandler<T> handler) {
    return post(
        router -> router.post(path),
        maxBodyBytes,
        (_, body, hungUp) ->
            new Reply(
                200,
                "application/json",
                JSON.writeValueAsString(handler.answer(parse(body, type), hungUp))));
  }

  /** The same, where the handler chooses the status and the form of its answer. */
  public <T> Routes postForReply(
      String path, Class<T> type, int maxBodyBytes, Function<T, Reply> handler) {
    return post(
        router -> router.post(path),
        maxBodyBytes,
        (_, body, _) -> handler.apply(parse(body, type)));
  }

  /** Answers every GET and POST, with these headers. */
  public Routes anything(
      int maxBodyBytes, Map<String, String> headers, Function<Call, Reply> handler) {
    routes.add(router ->
        router
            .route()
            .method(HttpMethod.GET)
            .method(HttpMethod.POST)
            .handler(BodyHandler.create(false).setBodyLimit(maxBodyBytes))
            .handler(context -> {
              headers.forEach(context.response()::putHeader);
              Map<String, String> parameters = new HashMap<>();
              context.queryParams().forEach(parameters::putIfAbsent);
              Call call =
                  new Call(
                      context.normalizedPath(),
                      parameters,
                      context.request().headers(),
                      Objects.requireNonNullElse(context.body().asString(), ""));
              answer(context, () -> handler.apply(call));
            })
            .failureHandler(context -> refuseBody(context, maxBodyBytes)));
    return this;
  }

  /** These and those, as new routes. */
  public Routes and(Routes others) {
    Routes both = new Routes();
    both.routes.addAll(routes);
    both.routes.addAll(others.routes);
    return both;
  }

  Routes postAnywhere(int maxBodyBytes, RawHandler handler) {
    return post(Router::post, maxBodyBytes, handler);
  }

  public Routes get(String path, Supplier<Reply> handler) {
    routes.add(router -> router.get(path).handler(call -> answer(call, handler::get)));
    return this;
  }

  /** Routes that answer every call with 503 and these words. */
  public static Routes unavailable(String why) {
    Routes none = new Routes();
    none.routes.add(router -> router.route().handler(call -> send(call, Reply.text(503, why))));
    return none;
  }

  Router router(Vertx vertx) {
    Router router = Router.router(vertx);
    routes.forEach(route -> route.accept(router));
    router.errorHandler(404, call -> send(call, Reply.text(404, "nothing is served at this path")));
    return router;
  }

  private Routes post(Function<Router, Route> route, int maxBodyBytes, RawHandler handler) {
    routes.add(router ->
        route
            .apply(router)
            .handler(BodyHandler.create(false).setBodyLimit(maxBodyBytes))
            .handler(call -> answerPost(call, handler))
            .failureHandler(call -> refuseBody(call, maxBodyBytes)));
    return this;
  }

  private static void answerPost(RoutingContext call, RawHandler handler) {
    CompletableFuture<Boolean> hungUp = new CompletableFuture<>();
    call.addEndHandler(end -> {
      if (end.failed()) {
        hungUp.complete(true);
      }
    });
    String path = call.normalizedPath();
    Buffer body = Objects.requireNonNullElseGet(call.body().buffer(), Buffer::buffer);
    answer(call, () -> handler.answer(path, body, hungUp));
  }

  private static <T> T parse(Buffer body, Class<T> type) {
    try {
      T request = body.length() == 0 ? null : JSON.readValue(body.getBytes(), type);
      if (request == null) {
        throw new BadRequestException("the request has no body");
      }
      return request;
    } catch (JacksonException failure) {
      String field =
          failure.getPath().stream()
              .map(step ->
                  step.getPropertyName() == null
                      ? "[" + step.getIndex() + "]"
                      : "." + step.getPropertyName())
              .collect(Collectors.joining());
      throw new BadRequestException(
          "malformed request"
              + (field.isEmpty() ? "" : " at " + field)
              + ": "
              + failure.getOriginalMessage());
    }
  }

  private static void answer(RoutingContext call, Callable<Reply> handler) {
    String path = call.request().path();
    Thread.startVirtualThread(() -> {
      try {
        send(call, handler.call());
      } catch (BadRequestException refusal) {
        send(call, Reply.text(400, Failures.describe(refusal)));
      } catch (Exception failure) {
        LOG.error("{} failed", path, failure);
        send(call, Reply.text(500, Failures.describe(failure)));
      }
    });
  }

  private static void refuseBody(RoutingContext call, int maxBodyBytes) {
    send(
        call,
        call.statusCode() == 413
            ? Reply.text(413, "the request is larger than " + maxBodyBytes + " bytes")
            : Reply.text(400, "the request's body cannot be read"));
  }

  private static void send(RoutingContext call, Reply reply) {
    if (!call.response().closed() && !call.response().ended()) {
      call.response()
          .setStatusCode(reply.status())
          .putHeader(HttpHeaders.CONTENT_TYPE, reply.contentType())
          .end(reply.body());
    }
  }
}
