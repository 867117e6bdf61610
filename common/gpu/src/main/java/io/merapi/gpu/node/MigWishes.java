package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.gpu.inventory.Gpu;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An operator's request for MIG mode, such as {@code on} or {@code on, 0=off, GPU-1a2b=off}.
 *
 * @param byName whether it is to be on, by one of a card's {@link Gpu#names}, or by "" for all
 *     others
 * @param defect why the annotation is not followed, if so
 */
record MigWishes(Map<String, Boolean> byName, Optional<String> defect) {
  private static final Pattern ENTRY =
      Pattern.compile("(?:([\\w-]+)\\s*=\\s*)?(on|off)", Pattern.CASE_INSENSITIVE);

  /** One mistake voids all, or a card that was meant to be spared could be switched. */
  static MigWishes of(Node node, List<Gpu> cards) {
    Map<String, Boolean> byName = new HashMap<>();
    for (String text : Metadata.annotation(node, MigModes.ANNOTATION).orElse("").split(",", -1)) {
      Matcher entry = ENTRY.matcher(text.strip());
      if (entry.matches()) {
        String name = Objects.requireNonNullElse(entry.group(1), "");
        boolean on = entry.group(2).equalsIgnoreCase("on");
        if (!name.isEmpty() && cards.stream().noneMatch(card -> card.isNamed(name))) {
          return flawed("%.60s is no card of this node".formatted(name));
        }
        if (byName.computeIfAbsent(name.toLowerCase(Locale.ROOT), _ -> on) != on) {
          return flawed("it asks for both on and off");
        }
      } else if (!text.isBlank()) {
        return flawed("\"%.60s\" is not on, off, CARD=on or CARD=off".formatted(text.strip()));
      }
    }
    return new MigWishes(byName, Optional.empty());
  }

  /** Whether MIG mode is to be on, if anything is asked for the card. */
  Optional<Boolean> of(Gpu card) {
    return Stream.concat(card.names().stream(), Stream.of(""))
        .filter(byName::containsKey)
        .findFirst()
        .map(byName::get);
  }

  private static MigWishes flawed(String defect) {
    return new MigWishes(
        Map.of(),
        Optional.of("the annotation " + MigModes.ANNOTATION + " is not followed: " + defect));
  }
}
