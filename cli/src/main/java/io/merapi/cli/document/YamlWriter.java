package io.merapi.cli.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;
import tools.jackson.databind.JsonNode;

/** Writes YAML in kubectl's layout, which readers of either YAML version read alike. */
public final class YamlWriter {
  /** Dates, times of day and the like, which some readers do not take for text. */
  private static final Pattern DOUBTFUL =
      Pattern.compile("\\d{4}-\\d\\d?-\\d.*|[-+]?\\d[\\d:._]*|(?i)[-+]?\\.(inf|nan)|<<|=");

  private final List<Event> events = new ArrayList<>();

  private YamlWriter() {}

  public static String write(JsonNode document) {
    var writer = new YamlWriter();
    writer.events.add(new StreamStartEvent());
    writer.events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
    writer.add(document);
    writer.events.add(new DocumentEndEvent(false));
    writer.events.add(new StreamEndEvent());
    return new Present(DumpSettings.builder().setSplitLines(false).build())
        .emitToString(writer.events.iterator());
  }

  private void add(JsonNode node) {
    if (node.isObject()) {
      events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      node.forEachEntry((key, value) -> {
        addText(key);
        add(value);
      });
      events.add(new MappingEndEvent());
    } else if (node.isArray()) {
      events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      node.forEach(this::add);
      events.add(new SequenceEndEvent());
    } else if (node.isString()) {
      addText(node.asString());
    } else {
      addScalar(node.isNull() ? "null" : node.asString(), ScalarStyle.PLAIN);
    }
  }

  private void addText(String text) {
    if (text.contains("\n")) {
      addScalar(text, ScalarStyle.LITERAL);
    } else if (Scalars.meaning(text).isString() && !DOUBTFUL.matcher(text).matches()) {
      addScalar(text, ScalarStyle.PLAIN);
    } else {
      addScalar(text, ScalarStyle.DOUBLE_QUOTED);
    }
  }

  private void addScalar(String text, ScalarStyle style) {
    events.add(
        new ScalarEvent(
            Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, style));
  }
}
