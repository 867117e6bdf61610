package io.merapi.translate.configuration;

import io.merapi.engine.spec.LoadPolicy;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The top-level key {@code metrics}: where the nodes' load is read.
 *
 * @param address null for a source behind the API server
 * @param window the time to average over
 * @param credentials {@code user:password}, or null
 */
public record MetricsSource(
    Type type,
    @Nullable URI address,
    Duration interval,
    Duration window,
    boolean skipsVerification,
    @Nullable String credentials,
    String index,
    String hostField) {
  private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(30);
  private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);

  /** The names in the file are these in lower case. */
  public enum Type {
    PROMETHEUS,
    /** The API {@code custom.metrics.k8s.io}. */
    PROMETHEUS_ADAPTOR,
    /** The API {@code metrics.k8s.io}, which Volcano does not read. */
    METRICS_SERVER,
    ELASTICSEARCH
  }

  /** Null if nothing is to be read. */
  static @Nullable MetricsSource read(Reading reading, LoadPolicy policy) {
    Field section = reading.takeKey("metrics");
    boolean isNeeded = !policy.equals(LoadPolicy.OFF);
    if (section.isAbsent() || !isNeeded) {
      if (isNeeded) {
        reading.warn(
            "there is no key metrics, so no node's load is known, and requests stand in for it");
      } else if (!section.isAbsent()) {
        reading.warn("metrics has no effect without the plugin usage or rescheduling");
      }
      return null;
    }
    Settings settings = Settings.flattened(section);
    Type type = settings.take("type").map(MetricsSource::typeOf).orElse(Type.PROMETHEUS);
    boolean isDirect = type == Type.PROMETHEUS || type == Type.ELASTICSEARCH;
    URI address =
        isDirect
            ? settings
                .take("address")
                .map(field -> field.url("http://prometheus.monitoring:9090"))
                .orElse(null)
            : null;
    if (isDirect && address == null) {
      reading.warn(
          "metrics has no address, so no node's load is known, and requests stand in for it");
      return null;
    }
    Settings search = type == Type.ELASTICSEARCH ? settings : new Settings(new Field("", null));
    String user = textOf(search, "username", "");
    String password = textOf(search, "password", "");
    MetricsSource source =
        new MetricsSource(
            type,
            address,
            settings
                .take("interval")
                .map(field -> field.durationOfAtLeast(SHORTEST_INTERVAL))
                .orElse(DEFAULT_INTERVAL),
            Duration.ofMillis(policy.window()),
            isDirect && settings.take("tls.insecureSkipVerify").map(Field::flag).orElse(false),
            user.isEmpty() && address != null ? address.getUserInfo() : emptyAsNull(user, password),
            textOf(search, "index", "metricbeat-*"),
            textOf(search, "hostnameFieldName", "host.hostname"));
    for (String key : settings.left()) {
      reading.warn("metrics.%s is not supported for the type %s".formatted(key, source.typeName()));
    }
    return source;
  }

  public String typeName() {
    return type.name().toLowerCase(Locale.ROOT);
  }

  /** With no credentials, as it may be logged. */
  @Override
  public String toString() {
    return address == null ? typeName() : "%s at %s".formatted(typeName(), address.getHost());
  }

  private static @Nullable String emptyAsNull(String user, String password) {
    return user.isEmpty() ? null : user + ":" + password;
  }

  private static String textOf(Settings settings, String key, String usual) {
    return settings
        .take("elasticsearch." + key)
        .map(Field::word)
        .filter(text -> !text.isEmpty())
        .orElse(usual);
  }

  private static Type typeOf(Field field) {
    // Volcano's guide has this spelling too.
    if (field.is("prometheus_adapt")) {
      return Type.PROMETHEUS_ADAPTOR;
    }
    return Stream.of(Type.values())
        .filter(type -> field.is(type.name()))
        .findAny()
        .orElseThrow(
            () -> field.mustBe("prometheus, prometheus_adaptor, metrics_server or elasticsearch"));
  }
}
