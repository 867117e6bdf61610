package io.merapi.colocation.config;

import io.merapi.api.colocation.ColocationNames;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is lent. */
public enum Kind {
  CPU(ColocationNames.BATCH_CPU),
  MEMORY(ColocationNames.BATCH_MEMORY);

  private final String lentName;

  Kind(String lentName) {
    this.lentName = lentName;
  }

  /** The name of the ordinary resource. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String lentName() {
    return lentName;
  }

  /** Empty if some word is neither. */
  static Optional<Set<Kind>> parse(String list) {
    Set<String> words =
        Stream.of(list.split(","))
            .map(String::strip)
            .filter(word -> !word.isEmpty())
            .collect(Collectors.toSet());
    Set<Kind> kinds =
        Stream.of(values()).filter(kind -> words.contains(kind.word())).collect(Collectors.toSet());
    return kinds.size() == words.size() ? Optional.of(kinds) : Optional.empty();
  }
}
