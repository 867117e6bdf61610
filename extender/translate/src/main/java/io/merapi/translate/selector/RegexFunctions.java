package io.merapi.translate.selector;

import static io.merapi.translate.selector.Functions.Style.METHOD;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import io.merapi.translate.selector.Functions.Type;
import java.util.ArrayList;
import java.util.List;

/** Kubernetes' functions for finding regular expressions. */
final class RegexFunctions {
  private static final CelType STRINGS = ListType.create(SimpleType.STRING);
  private static final long NO_LIMIT = -1;

  private RegexFunctions() {}

  static void define(Functions functions) {
    functions.add(
        METHOD,
        "find",
        Type.STRING,
        Type.STRING,
        SimpleType.STRING,
        (text, pattern) -> String.join("", find(text, pattern, 1)));
    functions.add(
        METHOD,
        "findAll",
        Type.STRING,
        Type.STRING,
        STRINGS,
        (text, pattern) -> find(text, pattern, NO_LIMIT));
    functions.add(
        METHOD,
        "findAll",
        List.of(Type.STRING, Type.STRING, Type.INT),
        STRINGS,
        arguments -> find((String) arguments[0], (String) arguments[1], (Long) arguments[2]));
  }

  private static List<String> find(String text, String pattern, long limit) {
    try {
      List<String> found = new ArrayList<>();
      Matcher matcher = Pattern.compile(pattern).matcher(text);
      while (found.size() != limit && matcher.find()) {
        found.add(matcher.group());
      }
      return found;
    } catch (PatternSyntaxException fault) {
      throw new IllegalArgumentException(fault.getMessage(), fault);
    }
  }
}
