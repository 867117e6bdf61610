package io.merapi.cli.report;

import io.merapi.cli.simulation.Fate;
import io.merapi.cli.simulation.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A report as one page, which loads nothing and runs no script. */
public final class Page {
  private static final int MOST_IN_A_TIMELINE = 200;
  private static final int MOST_IN_A_LIST = 100;

  private final Summary summary;
  private final List<Result> results;

  /** Of the longest run, and above zero. */
  private final double end;

  private Page(Summary summary) {
    this.summary = summary;
    results = summary.results();
    end =
        results.stream()
            .flatMap(result -> result.outcome().levels().stream())
            .mapToDouble(Outcome.Level::at)
            .reduce(1, Math::max);
  }

  public static String of(Summary summary) {
    return new Page(summary).whole().html();
  }

  private Markup whole() {
    return Markup.of(
        """
        <!doctype html>
        <html lang=en>
        <meta charset=utf-8>
        <meta name=viewport content="width=device-width, initial-scale=1">
        <meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
        <title>Merapi simulation</title>
        <style>%s</style>
        <main>
        <h1>Simulation of %,d nodes with %,.0f GPUs</h1>
        %s
        %s
        %s
        %s
        </main>
        """,
        style(),
        summary.nodes(),
        summary.gpus(),
        Markup.join(
            summary.unusableRows().entrySet().stream()
                .map(rows ->
                    Markup.of("<p>Left out: %,d rows %s.</p>", rows.getValue(), rows.getKey()))),
        figures(),
        allocation(),
        Markup.join(results.stream().map(this::details)));
  }

  private Markup figures() {
    List<List<Figures.Figure>> columns =
        results.stream().map(result -> Figures.of(result.outcome())).toList();
    return Markup.table(
        Stream.concat(Stream.of("Measure"), results.stream().map(Result::scheduler)).toList(),
        IntStream.range(0, columns.getFirst().size())
            .mapToObj(row ->
                Stream.concat(
                        Stream.of(columns.getFirst().get(row).title()),
                        columns.stream().map(column -> column.get(row).text()))
                    .toList()));
  }

  private Markup allocation() {
    boolean isTimed = results.getFirst().outcome() instanceof Outcome.Replayed;
    boolean hasGpus = summary.gpus() > 0;
    return Markup.of(
        "<h2>%s allocated, %s</h2><p>%s</p>%s",
        hasGpus ? "GPUs" : "CPU",
        isTimed ? "over time" : "by the GPUs asked for",
        Markup.join(
            IntStream.range(0, results.size())
                .mapToObj(index ->
                    Markup.of(
                        "<span class='key series-%d'>%s</span>",
                        index % 4, results.get(index).scheduler()))),
        Charts.allocation(
            results,
            hasGpus ? Outcome.Level::gpuPercent : Outcome.Level::cpuPercent,
            end,
            isTimed ? Charts::duration : percent -> Math.round(percent) + "%"));
  }

  private Markup details(Result result) {
    if (!(result.outcome() instanceof Outcome.Replayed replayed)) {
      return Markup.NONE;
    }
    List<Fate> fates = replayed.fates();
    int step = Math.max(1, Math.ceilDiv(fates.size(), MOST_IN_A_TIMELINE));
    boolean byGpus = summary.gpus() > 0;
    return Markup.of(
        """
        <h2>Under %s</h2>
        <div class=pair><section><h3>Waits by queue</h3>%s</section><section><h3>Waits by size</h3>%s</section></div>
        <h3>Timeline</h3>
        <p><span class='key waiting'>Waiting</span> <span class='key running'>Running</span> %s</p>%s
        <h3>Evictions</h3>%s
        <h3>Never started</h3>%s
        """,
        result.scheduler(),
        waits("Queue", fates, Fate::queue, queue -> queue),
        waits(
            byGpus ? "GPUs" : "Pods",
            fates,
            fate -> ceilingOf(byGpus ? fate.gpus() : fate.pods()),
            Page::rangeUpTo),
        step == 1 ? "" : "One job in %d is drawn.".formatted(step),
        Charts.timeline(
            IntStream.range(0, fates.size())
                .filter(index -> index % step == 0)
                .mapToObj(fates::get)
                .toList(),
            end),
        list(
            List.of("Job", "At", "Pods", "Ground"),
            replayed.evictions().stream()
                .map(each ->
                    List.of(
                        each.job(),
                        Charts.duration((double) each.at()),
                        Integer.toString(each.pods()),
                        each.why()))
                .toList()),
        list(
            List.of("Job", "Reason"),
            Summary.neverStarted(result).stream()
                .map(fate -> List.of(fate.name(), fate.reason()))
                .toList()));
  }

  private static <K extends Comparable<K>> Markup waits(
      String title, List<Fate> fates, Function<Fate, K> key, Function<K, String> label) {
    return Markup.table(
        List.of(title, "Jobs started", "Mean wait", "Longest"),
        fates.stream()
            .filter(fate -> fate.waited().isPresent())
            .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
            .entrySet()
            .stream()
            .map(group -> {
              LongSummaryStatistics waits = Figures.waitsOf(group.getValue());
              return List.of(
                  label.apply(group.getKey()),
                  Long.toString(waits.getCount()),
                  Charts.duration(waits.getAverage()),
                  Charts.duration((double) waits.getMax()));
            }));
  }

  /** Zero, or the next power of two. */
  private static long ceilingOf(double size) {
    long whole = (long) Math.ceil(size - 1e-9);
    return whole <= 1 ? whole : Long.highestOneBit(whole - 1) * 2;
  }

  private static String rangeUpTo(long ceiling) {
    return ceiling <= 2
        ? (ceiling == 1 ? "Up to 1" : Long.toString(ceiling))
        : (ceiling / 2 + 1) + " to " + ceiling;
  }

  private static Markup list(List<String> titles, List<List<String>> rows) {
    return rows.isEmpty()
        ? Markup.of("<p>None.</p>")
        : Markup.of(
            "<div class=list tabindex=0>%s</div><p>%s</p>",
            Markup.table(titles, rows.stream().limit(MOST_IN_A_LIST)),
            rows.size() > MOST_IN_A_LIST
                ? "These are the first %d of %d.".formatted(MOST_IN_A_LIST, rows.size())
                : "");
  }

  private static Markup style() {
    try (InputStream sheet = Objects.requireNonNull(Page.class.getResourceAsStream("page.css"))) {
      return new Markup(new String(sheet.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
