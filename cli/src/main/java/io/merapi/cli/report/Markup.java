package io.merapi.cli.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** HTML, into which text can come only escaped. */
record Markup(String html) {
  static final Markup NONE = new Markup("");

  /** Fills a template, as {@link String#format} does. Any text that is not markup is escaped. */
  static Markup of(String template, Object... values) {
    Object[] safe =
        Stream.of(values)
            .map(value ->
                switch (value) {
                  case Markup markup -> markup.html;
                  case Number number -> number;
                  default -> escape(value.toString());
                })
            .toArray();
    return new Markup(String.format(Locale.ROOT, template, safe));
  }

  static Markup join(Stream<Markup> parts) {
    return new Markup(parts.map(Markup::html).collect(Collectors.joining("\n")));
  }

  /** The first cell of each row is its title. */
  static Markup table(List<String> titles, Stream<List<String>> rows) {
    return of(
        "<table><thead><tr>%s</tr></thead><tbody>%s</tbody></table>",
        join(titles.stream().map(title -> of("<th scope=col>%s</th>", title))),
        join(
            rows.map(row ->
                of(
                    "<tr><th scope=row>%s</th>%s</tr>",
                    row.getFirst(),
                    join(row.stream().skip(1).map(cell -> of("<td>%s</td>", cell)))))));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
