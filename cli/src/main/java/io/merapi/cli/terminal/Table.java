package io.merapi.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Columns as wide as Volcano's. One grows where a value would otherwise touch the next. */
public final class Table<T> {
  private record Column<T>(String title, int leastWidth, int gap, Function<T, ?> value) {}

  private final List<Column<T>> columns = new ArrayList<>();

  /** A column of this width. */
  public Table<T> fixed(String title, int width, Function<T, ?> value) {
    return column(title, width, 1, value);
  }

  /** A column that is wider by the gap than its title and its longest value. */
  public Table<T> fitted(String title, int gap, Function<T, ?> value) {
    return column(title, title.length() + gap, gap, value);
  }

  /** A column that Volcano lacks. It is never blank, so that the fields of a row can be counted. */
  public Table<T> extra(String title, Function<T, String> value) {
    return fitted(title, 3, value.andThen(text -> text.isEmpty() ? "<none>" : text));
  }

  public Table<T> column(String title, int leastWidth, int gap, Function<T, ?> value) {
    columns.add(new Column<>(title, leastWidth, gap, value));
    return this;
  }

  /** Without the spaces that end Volcano's rows. */
  public String renderTrimmed(List<T> rows, boolean titled) {
    return render(rows, titled)
        .lines()
        .filter(line -> !line.isEmpty())
        .map(line -> line.stripTrailing() + "\n")
        .collect(Collectors.joining());
  }

  public String render(List<T> rows, boolean titled) {
    var lines = new StringBuilder[rows.size() + 1];
    Arrays.setAll(lines, _ -> new StringBuilder());
    for (int index = 0; index < columns.size(); index++) {
      Column<T> column = columns.get(index);
      boolean last = index == columns.size() - 1;
      int width = Math.max(column.leastWidth(), last ? 0 : column.title().length() + 1);
      List<String> cells = new ArrayList<>(List.of(column.title()));
      for (T row : rows) {
        String cell = Terminal.plain(String.valueOf(column.value().apply(row)));
        width = Math.max(width, cell.length() + column.gap());
        cells.add(cell);
      }
      for (int line = 0; line < lines.length; line++) {
        String cell = cells.get(line);
        lines[line].append(cell).repeat(' ', Math.max(0, width - cell.length()));
      }
    }
    return Stream.of(lines).skip(titled ? 0 : 1).collect(Collectors.joining("\n", "", "\n"));
  }
}
