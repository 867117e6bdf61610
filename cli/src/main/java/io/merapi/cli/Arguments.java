package io.merapi.cli;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Lets flags stand before a command's words, as kubectl and Volcano do. */
final class Arguments {
  private static final Set<String> WITHOUT_VALUE =
      Set.of("-h", "--help", "-A", "--all-namespaces", "--no-headers", "--follow", "--timestamps");
  private static final Set<String> WITHOUT_SUBCOMMANDS =
      Set.of("completion", "doctor", "simulate", "snapshot", "version");

  private Arguments() {}

  /** Moves the words of the command to the front, and turns a leading {@code help} into a flag. */
  static List<String> commandFirst(List<String> arguments) {
    List<String> words = new ArrayList<>();
    List<String> flags = new ArrayList<>();
    var rest = new ArrayDeque<>(arguments);
    while (!rest.isEmpty()
        && words.size() < 2
        && words.stream().noneMatch(WITHOUT_SUBCOMMANDS::contains)) {
      String next = rest.removeFirst();
      if (next.equals("help")) {
        flags.add("--help");
      } else if (!next.startsWith("-")) {
        words.add(next);
      } else {
        flags.add(next);
        boolean hasValue = next.startsWith("--") ? next.contains("=") : next.length() > 2;
        if (!hasValue && !WITHOUT_VALUE.contains(next) && !rest.isEmpty()) {
          flags.add(rest.removeFirst());
        }
      }
    }
    return Stream.of(words, flags, rest).flatMap(Collection::stream).toList();
  }
}
