package io.merapi.discovery.configuration;

import io.merapi.api.Quantities;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.reader.Labels;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the settings of each kind of source. */
final class SettingsReader {
  private static final long USUAL_MOST_BYTES = 256L << 20;

  private SettingsReader() {}

  /** The namespace is that of a Secret that names none. */
  static Settings read(Source source, Fields entry, String namespace) {
    Fields config = entry.mapping("config");
    return switch (source) {
      case UFM -> ufm(config, entry.mapping("credentials").mapping("secretRef"), namespace);
      case IBNETDISCOVER -> ibnetdiscover(config);
      case ROCE -> roce(config);
      case LABEL -> new Settings.Labels(Labels.types(config.value("networkTopologyTypes")));
      case NVLINK -> new Settings.NvLink();
    };
  }

  /** What works, but should not stay so. */
  static Optional<String> risk(Settings settings) {
    if (settings instanceof Settings.Ufm ufm && ufm.endpoint().getScheme().equals("http")) {
      return Optional.of("the endpoint is not HTTPS, so the credentials travel in the clear");
    }
    if (settings instanceof Settings.Ufm ufm && ufm.insecureSkipVerify()) {
      return Optional.of(
          "insecureSkipVerify is on, so whoever poses as UFM gets the credentials;"
              + " give its certificate as caBundle instead");
    }
    return Optional.empty();
  }

  private static Settings ufm(Fields config, Fields secret, String namespace) {
    config.require(!config.text("endpoint").isEmpty(), "endpoint", "be given");
    secret.require(secret.text("name").matches("[-a-z0-9.]+"), "name", "name a Secret");
    secret.require(secret.text("namespace").matches("[-a-z0-9]*"), "namespace", "name a namespace");
    long mostBytes =
        config.parsed(
            "maxReplySize",
            USUAL_MOST_BYTES,
            text -> Quantities.amount("memory", text),
            "a size such as 256Mi");
    config.require(mostBytes > 0, "maxReplySize", "be more than 0");
    return new Settings.Ufm(
        config.parsed(
            "endpoint",
            URI.create(""),
            SettingsReader::endpoint,
            "an address such as https://ufm.example:443, with no password or query in it"),
        new Settings.SecretName(
            secret.parsed("namespace", namespace, text -> text, "a name"), secret.text("name")),
        config.text("caBundle"),
        config.flag("insecureSkipVerify"),
        config.duration("timeout", Duration.ofSeconds(30)),
        config.number("retries", 2, 0, 10),
        config.number("pageSize", 5_000, 0, 1_000_000),
        mostBytes);
  }

  private static URI endpoint(String text) {
    String whole = text.contains("://") ? text : "https://" + text;
    URI uri = URI.create(whole.replaceFirst("(/ufmRest(V3)?)?/*$", ""));
    if (!List.of("http", "https").contains(String.valueOf(uri.getScheme()))
        || uri.getHost() == null
        || uri.getPort() > 65_535
        || uri.getUserInfo() != null
        || uri.getQuery() != null
        || uri.getFragment() != null) {
      throw new IllegalArgumentException();
    }
    return uri;
  }

  /** The program is a flag of the daemon: a ConfigMap must not choose what runs on a host. */
  private static Settings ibnetdiscover(Fields config) {
    Duration timeout = config.duration("timeout", Duration.ofMinutes(5));
    if (config.has("file")) {
      return new Settings.Ibnetdiscover(config.absolutePath("file"), List.of(), timeout);
    }
    List<String> arguments = new ArrayList<>();
    if (config.has("adapter")) {
      config.require(
          config.text("adapter").matches("\\w[-\\w]*"), "adapter", "be a name such as mlx5_0");
      arguments.addAll(List.of("--Ca", config.text("adapter")));
    }
    if (config.has("port")) {
      arguments.addAll(List.of("--Port", Integer.toString(config.number("port", 1, 1, 254))));
    }
    return new Settings.Ibnetdiscover(null, List.copyOf(arguments), timeout);
  }

  private static Settings roce(Fields config) {
    return new Settings.Roce(
        config.parsed(
            "interfaces", ".*", text -> Pattern.compile(text).pattern(), "a regular expression"),
        config.absolutePath("switchDumps"));
  }
}
