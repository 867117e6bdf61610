package io.merapi.cli.snapshot;

import io.merapi.cli.document.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lets through only the fields that it names, such as {@code name spec{image ports}}. A field with
 * no braces passes whole, and a list passes item by item.
 */
record Sieve(Map<String, Optional<Sieve>> fields) {
  static Sieve parse(String text) {
    return parse(
        new ArrayDeque<>(
            Pattern.compile("\\w+|[{}]").matcher(text).results().map(MatchResult::group).toList()));
  }

  private static Sieve parse(Deque<String> words) {
    Map<String, Optional<Sieve>> fields = new LinkedHashMap<>();
    for (String word = words.poll(); word != null && !word.equals("}"); word = words.poll()) {
      boolean hasParts = "{".equals(words.peek()) && words.poll() != null;
      fields.put(word, hasParts ? Optional.of(parse(words)) : Optional.empty());
    }
    return new Sieve(fields);
  }

  JsonNode apply(JsonNode value) {
    if (value.isArray()) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(value.valueStream().map(this::apply).toList());
    }
    ObjectNode kept = Json.object();
    fields.forEach((name, parts) -> {
      if (value.hasNonNull(name)) {
        kept.set(name, parts.map(sieve -> sieve.apply(value.get(name))).orElse(value.get(name)));
      }
    });
    return kept;
  }
}
