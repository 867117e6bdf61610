package io.merapi.discovery.reader;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads one JSON value, which may stand between a terminal's prompts. */
final class Json {
  private static final JsonMapper MAPPER =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  /** A prompt may start with a bracket too, as {@code [root@host]} does. */
  private static final Pattern OPENING =
      Pattern.compile("(?s)\\{\\s*([\"}].*)?|\\[\\s*(([{\\]]|null).*)?");

  private static final int LONGEST_BANNER_LINE = 4096;
  private static final int MOST_BANNER_LINES = 1000;

  private Json() {}

  static JsonNode tree(InputStream bytes) throws IOException {
    return read(bytes, JsonParser::readValueAsTree);
  }

  static JsonNode tree(String text) {
    try {
      return tree(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** Hands the reader a parser that stands on the value's first token. */
  static <T> T read(InputStream bytes, Function<JsonParser, T> reader) throws IOException {
    BufferedReader text = Text.open(bytes);
    int skipped = skipBanner(text);
    try (JsonParser parser = MAPPER.createParser(text)) {
      parser.nextToken();
      T value = reader.apply(parser);
      if (hasAnotherValue(parser)) {
        throw new BadInputException(
            skipped + parser.currentLocation().getLineNr(),
            "a second JSON value starts here; give each a file of its own");
      }
      return value;
    } catch (JacksonIOException failure) {
      throw failure.getCause();
    } catch (JacksonException failure) {
      String cause = String.valueOf(failure.getOriginalMessage()).lines().findFirst().orElse("");
      throw new BadInputException(
          skipped + (failure.getLocation() == null ? 1 : failure.getLocation().getLineNr()),
          cause.contains("end-of-input")
              ? "the JSON is cut off"
              : "the JSON is cut off or damaged: " + cause);
    }
  }

  private static boolean hasAnotherValue(JsonParser parser) {
    try {
      return parser.nextToken() == JsonToken.START_OBJECT
          || (parser.hasToken(JsonToken.START_ARRAY)
              && parser.nextToken() == JsonToken.START_OBJECT);
    } catch (StreamReadException prompt) {
      return false;
    }
  }

  /**
   * Returns how many lines it passed. It peeks, since one line may be the whole of a large reply.
   */
  private static int skipBanner(BufferedReader text) throws IOException {
    String first = "";
    for (int skipped = 0; skipped < MOST_BANNER_LINES; skipped++) {
      text.mark(LONGEST_BANNER_LINE + 1);
      StringBuilder start = new StringBuilder();
      int next = text.read();
      while (next != -1 && next != '\n' && start.length() < LONGEST_BANNER_LINE) {
        start.append((char) next);
        next = text.read();
      }
      String line = start.toString().strip();
      if (OPENING.matcher(line).matches()) {
        text.reset();
        return skipped;
      }
      first = first.isEmpty() ? line : first;
      if (next != '\n' || first.startsWith("<")) {
        break;
      }
    }
    throw new BadInputException(describe(first));
  }

  private static String describe(String firstLine) {
    if (firstLine.isEmpty()) {
      return "it is empty";
    }
    String start =
        firstLine.substring(0, Math.min(40, firstLine.length())).replaceAll("\\p{Cntrl}", "?");
    return "it is %s: it starts with '%s'"
        .formatted(
            start.startsWith("<") ? "HTML or XML, not JSON" : "not a JSON object or list", start);
  }
}
