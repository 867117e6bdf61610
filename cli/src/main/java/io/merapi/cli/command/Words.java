package io.merapi.cli.command;

import java.util.ArrayList;
import java.util.List;

/** Splits a command as a shell does, by spaces, quotes and backslashes. Nothing is expanded. */
final class Words {
  private static final char NONE = 0;

  private Words() {}

  static List<String> split(String command) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    char quote = NONE;
    for (int index = 0; index < command.length(); index++) {
      char character = command.charAt(index);
      if (quote == NONE && Character.isWhitespace(character)) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        continue;
      }
      if (word == null && character == '#') {
        int end = command.indexOf('\n', index);
        index = end < 0 ? command.length() : end;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      if (character == '\\' && quote != '\'') {
        if (++index == command.length()) {
          throw Action.badInput("--command ends in a backslash");
        }
        word.append(command.charAt(index));
      } else if (character == quote) {
        quote = NONE;
      } else if (quote == NONE && (character == '"' || character == '\'')) {
        quote = character;
      } else {
        word.append(character);
      }
    }
    if (quote != NONE) {
      throw Action.badInput("--command opens a " + quote + " that it does not close");
    }
    if (word != null) {
      words.add(word.toString());
    }
    return words;
  }
}
