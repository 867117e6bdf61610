package io.merapi.translate.selector;

import static io.merapi.translate.selector.Functions.Style.METHOD;

import com.google.re2j.Matcher;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import java.util.ArrayList;
import java.util.List;

/** Kubernetes' functions that search a string. */
final class StringFunctions {
  private static final CelType STRINGS = ListType.create(SimpleType.STRING);
  private static final long NO_LIMIT = -1;

  private interface Search {
    int in(String text, String part, int start);
  }

  private StringFunctions() {}

  static void define(Functions functions) {
    // The library has these too, but cannot tell them from a list's when the type is not known.
    List<Operand<?>> withNumber = List.of(Operand.STRING, Operand.STRING, Operand.INT);
    functions.add(
        METHOD,
        "indexOf",
        Operand.STRING,
        Operand.STRING,
        SimpleType.INT,
        (text, part) -> positionOf(text.indexOf(part), text));
    functions.add(
        METHOD,
        "lastIndexOf",
        Operand.STRING,
        Operand.STRING,
        SimpleType.INT,
        (text, part) -> positionOf(text.lastIndexOf(part), text));
    functions.add(
        METHOD,
        "indexOf",
        withNumber,
        SimpleType.INT,
        arguments -> search(arguments, String::indexOf));
    functions.add(
        METHOD,
        "lastIndexOf",
        withNumber,
        SimpleType.INT,
        arguments -> search(arguments, String::lastIndexOf));
    functions.add(
        METHOD,
        "find",
        Operand.STRING,
        Operand.STRING,
        SimpleType.STRING,
        (text, pattern) -> String.join("", find(text, pattern, 1)));
    functions.add(
        METHOD,
        "findAll",
        Operand.STRING,
        Operand.STRING,
        STRINGS,
        (text, pattern) -> find(text, pattern, NO_LIMIT));
    functions.add(
        METHOD,
        "findAll",
        withNumber,
        STRINGS,
        arguments -> find((String) arguments[0], (String) arguments[1], (Long) arguments[2]));
  }

  private static long search(Object[] arguments, Search search) {
    String text = (String) arguments[0];
    int start = text.offsetByCodePoints(0, Math.toIntExact((Long) arguments[2]));
    return positionOf(search.in(text, (String) arguments[1], start), text);
  }

  /** CEL counts in code points. */
  private static long positionOf(int index, String text) {
    return index < 0 ? -1 : text.codePointCount(0, index);
  }

  private static List<String> find(String text, String pattern, long limit) {
    List<String> found = new ArrayList<>();
    Matcher matcher = Patterns.match(pattern, text);
    while (found.size() != limit && matcher.find()) {
      found.add(matcher.group());
    }
    return found;
  }
}
