package io.merapi.server.accounting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The stored form of a timesheet. Rows name an account by its position, to stay short. */
final class TimesheetFormat {
  static final int VERSION = 1;

  private record Document(
      int version,
      long until,
      List<Account> accounts,
      List<double[]> rates,
      List<Period> periods) {}

  /** Each row is an account, and then its owned, borrowed and lost GPU-seconds. */
  private record Period(long from, long to, List<long[]> rows) {}

  private TimesheetFormat() {}

  static String write(Timesheet sheet) {
    Map<Account, Integer> positions = new LinkedHashMap<>();
    ToIntFunction<Account> position =
        account -> positions.computeIfAbsent(account, _ -> positions.size());
    List<double[]> rates = new ArrayList<>();
    sheet
        .rates()
        .forEach((account, rate) ->
            rates.add(new double[] {position.applyAsInt(account), rate.owned(), rate.borrowed()}));
    List<Period> periods = new ArrayList<>();
    for (Timesheet.Page page : sheet.pages()) {
      List<long[]> rows = new ArrayList<>();
      page.times()
          .forEach((account, time) ->
              rows.add(
                  new long[] {
                    position.applyAsInt(account),
                    Math.round(time.owned()),
                    Math.round(time.borrowed()),
                    Math.round(time.lost())
                  }));
      periods.add(
          new Period(page.period().from().toEpochMilli(), page.period().to().toEpochMilli(), rows));
    }
    return JsonMapper.shared()
        .writeValueAsString(
            new Document(
                VERSION,
                sheet.until().toEpochMilli(),
                List.copyOf(positions.keySet()),
                rates,
                periods));
  }

  /** Throws an {@link IllegalArgumentException} that says why the text is of no use. */
  static Timesheet read(String text) {
    try {
      JsonNode tree = JsonMapper.shared().readTree(text);
      if (tree.path("version").asInt(0) != VERSION) {
        throw new IllegalArgumentException(
            "they have version %s, and this release reads only %d"
                .formatted(tree.path("version").asString("none"), VERSION));
      }
      return sheetOf(JsonMapper.shared().treeToValue(tree, Document.class));
    } catch (JacksonException | IndexOutOfBoundsException | NullPointerException damage) {
      throw new IllegalArgumentException("they are damaged", damage);
    }
  }

  private static Timesheet sheetOf(Document document) {
    for (Account account : document.accounts()) {
      var _ = List.of(account.queue(), account.namespace(), account.model());
    }
    Map<Account, GpuTime> rates = new HashMap<>();
    document
        .rates()
        .forEach(row ->
            rates.put(document.accounts().get((int) row[0]), new GpuTime(row[1], row[2], 0)));
    List<Timesheet.Page> pages = new ArrayList<>();
    for (Period period : document.periods()) {
      Map<Account, GpuTime> times = new HashMap<>();
      period
          .rows()
          .forEach(row ->
              times.put(
                  document.accounts().get((int) row[0]),
                  new GpuTime((double) row[1], (double) row[2], (double) row[3])));
      if (period.to() <= period.from()) {
        throw new IllegalArgumentException("they are damaged");
      }
      pages.add(
          new Timesheet.Page(
              new Grain.Period(
                  Instant.ofEpochMilli(period.from()), Instant.ofEpochMilli(period.to())),
              times));
    }
    return new Timesheet(Instant.ofEpochMilli(document.until()), rates, pages);
  }
}
