package io.merapi.server.insight;

import io.merapi.kube.http.Routes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the dashboard's files to anyone, and hands the calls of the read API on. */
public final class Dashboard {
  /** Where a standby sends a query, on the link between the replicas. */
  public static final String PEER_PATH = "/query";

  private static final int MAX_BODY_BYTES = 4 << 20;
  private static final String API = "/api/v1/";
  private static final String BEARER = "Bearer ";

  /** The API server's proxy keeps the usual header for itself. */
  private static final String TOKEN_HEADER = "X-Merapi-Token";

  private static final Pattern FILE = Pattern.compile("/([a-z-]+\\.(html|css|js|svg))");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private Dashboard() {}

  public static Routes routes(Function<Query, Routes.Reply> api) {
    return new Routes()
        .anything(
            MAX_BODY_BYTES,
            HEADERS,
            call -> call.path().startsWith(API) ? api.apply(queryOf(call)) : fileAt(call.path()));
  }

  /** For the leader. A body grows when it is quoted in another. */
  public static Routes forPeers(Function<Query, Routes.Reply> api) {
    return new Routes().postForReply(PEER_PATH, Query.class, 4 * MAX_BODY_BYTES, api);
  }

  private static Query queryOf(Routes.Call call) {
    String authorization = call.header("Authorization");
    String token =
        call.header(TOKEN_HEADER).isEmpty()
                && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
            ? authorization.substring(BEARER.length())
            : call.header(TOKEN_HEADER);
    return new Query(
        token.strip(), call.path().substring(API.length()), call.parameters(), call.body());
  }

  private static Routes.Reply fileAt(String path) {
    Matcher file = FILE.matcher(path.equals("/") ? "/index.html" : path);
    try (InputStream content =
        file.matches()
            ? Dashboard.class.getResourceAsStream("/io/merapi/server/dashboard/" + file.group(1))
            : null) {
      return content == null
          ? Routes.Reply.text(404, "nothing is served at this path")
          : new Routes.Reply(
              200,
              TYPES.get(file.group(2)) + "; charset=utf-8",
              new String(content.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
