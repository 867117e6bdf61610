package io.merapi.discovery.configuration;

import io.merapi.discovery.graph.Source;
import io.merapi.discovery.reader.BadInputException;
import io.merapi.gpu.host.Documents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The sources in use, and what is wrong with the text that they came from.
 *
 * @param errors what could not be read. Those parts are as in the configuration before.
 */
public record Configuration(List<Entry> entries, List<String> errors, List<String> warnings) {
  /** In the ConfigMap. */
  public static final String KEY = "volcano-controller.conf";

  public static final Configuration NONE = new Configuration(List.of(), List.of(), List.of());

  private static final String LIST = "networkTopologyDiscovery";
  private static final Duration USUAL_INTERVAL = Duration.ofHours(1);

  /** What follows this one when the text changes. The namespace is the ConfigMap's. */
  public Configuration next(String text, String namespace) {
    var next = new Configuration(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    List<JsonNode> items;
    try {
      var file = new Fields("", Documents.yaml(text));
      file.require(file.keys().contains(LIST), LIST, "be given");
      items = file.list(LIST);
      file.unread().forEach(key -> next.warnings.add(ignored(key)));
    } catch (IllegalArgumentException fault) {
      return keptBecause(KEY + " cannot be used: " + fault.getMessage());
    }
    for (int index = 0; index < items.size(); index++) {
      next.add(items.get(index), index, namespace, this);
    }
    return new Configuration(
        List.copyOf(next.entries), List.copyOf(next.errors), List.copyOf(next.warnings));
  }

  public Configuration keptBecause(String error) {
    String outcome = entries.isEmpty() ? "" : ". The last good configuration stays in use";
    return new Configuration(entries, List.of(error + outcome), List.of());
  }

  public Optional<Entry> entry(Source source) {
    return entries.stream().filter(entry -> entry.source() == source).findFirst();
  }

  private void add(JsonNode item, int index, String namespace, Configuration before) {
    String name = "";
    try {
      var fields = new Fields("", item);
      name = fields.text("source");
      fields.require(!name.isEmpty(), "source", "be given");
      fields.require(fields.has("enabled"), "enabled", "be given");
      if (fields.flag("enabled")) {
        addEnabled(Source.parse(name), fields, namespace);
      }
    } catch (IllegalArgumentException | BadInputException fault) {
      Optional<Entry> kept =
          Source.find(name).filter(source -> entry(source).isEmpty()).flatMap(before::entry);
      kept.ifPresent(entries::add);
      errors.add(
          "%s: %s. %s"
              .formatted(
                  name.isEmpty() ? LIST + "[" + index + "]" : name,
                  fault.getMessage(),
                  kept.isPresent() ? "Its last good settings stay in use" : "It is left out"));
    }
  }

  private void addEnabled(Source source, Fields fields, String namespace) {
    fields.require(entry(source).isEmpty(), "source", "not repeat an earlier entry's");
    Settings settings = SettingsReader.read(source, fields, namespace);
    entries.add(new Entry(source, fields.duration("interval", USUAL_INTERVAL), settings));
    Stream.concat(
            fields.unread().map(Configuration::ignored), SettingsReader.risk(settings).stream())
        .forEach(warning -> warnings.add(source.id() + ": " + warning));
  }

  private static String ignored(String key) {
    return key + " is not supported, and has no effect";
  }
}
