package io.merapi.server.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * GPU time by period, up to a moment, and the rates at which it has grown since. So an unchanged
 * cluster needs nothing written, however long its pods run.
 */
final class Timesheet {
  record Page(Grain.Period period, Map<Account, GpuTime> times) {}

  private final NavigableMap<Instant, Page> pages = new TreeMap<>();
  private Map<Account, GpuTime> rates;
  private Instant until;

  Timesheet(Instant until, Map<Account, GpuTime> rates, List<Page> stored) {
    this.until = until;
    this.rates = rates;
    stored.forEach(
        page -> page.times().forEach((account, time) -> add(page.period(), account, time)));
  }

  Instant until() {
    return until;
  }

  Map<Account, GpuTime> rates() {
    return rates;
  }

  Collection<Page> pages() {
    return pages.values();
  }

  /**
   * Call first after a restart. What still runs has run all along. What has ended may have done so
   * at any time since the last change, and is counted for so long at most. Returns whether that cut
   * any.
   */
  boolean resume(Map<Account, GpuTime> present, Duration benefitOfDoubt, Instant now) {
    advanceTo(Collections.min(List.of(now, until.plus(benefitOfDoubt))));
    if (!until.isBefore(now)) {
      return false;
    }
    Map<Account, GpuTime> lasting = new HashMap<>();
    rates.forEach((account, rate) -> {
      double held = present.containsKey(account) ? present.get(account).total() : 0;
      if (held > 0) {
        lasting.put(account, held < rate.total() ? rate.times(held / rate.total()) : rate);
      }
    });
    boolean hasCut = !lasting.equals(rates);
    rates = lasting;
    return hasCut;
  }

  /** Returns whether they differ from the last. */
  boolean setRates(Map<Account, GpuTime> next, Instant now) {
    advanceTo(now);
    boolean differ = !next.equals(rates);
    rates = next;
    return differ;
  }

  void book(Account account, GpuTime time, Instant now) {
    advanceTo(now);
    add(periodOf(until, until), account, time);
  }

  /** It is widened to whole periods, and ends now at the latest. */
  Statement between(Instant from, Instant to, Instant now) {
    advanceTo(now);
    List<Page> within =
        pages.values().stream()
            .filter(page -> page.period().to().isAfter(from) && page.period().from().isBefore(to))
            .toList();
    SortedMap<Account, GpuTime> sums = new TreeMap<>(Account.ORDER);
    within.forEach(
        page -> page.times().forEach((account, time) -> sums.merge(account, time, GpuTime::plus)));
    Instant start =
        within.isEmpty() ? from : Collections.min(List.of(from, within.getFirst().period().from()));
    Instant end =
        within.isEmpty() ? to : Collections.max(List.of(to, within.getLast().period().to()));
    return new Statement(start, Collections.min(List.of(end, until)), sums);
  }

  /** Joins the periods that have grown too old for their length. No time is lost by it. */
  void fold(Grain grain) {
    for (Instant from : List.copyOf(pages.keySet())) {
      Page page = pages.get(from);
      Grain.Period wider = grain.periodOf(from, until);
      if (page != null && (wider.from().isBefore(from) || wider.to().isAfter(page.period().to()))) {
        var _ = pageFor(wider);
      }
    }
  }

  /** Returns whether there was any. */
  boolean forgetOldest() {
    return pages.pollFirstEntry() != null;
  }

  /** A clock that has gone back counts nothing until it has caught up. */
  private void advanceTo(Instant now) {
    while (until.isBefore(now)) {
      Grain.Period period = periodOf(until, now);
      Instant end = rates.isEmpty() ? now : Collections.min(List.of(now, period.to()));
      double seconds = Duration.between(until, end).toMillis() / 1_000.0;
      rates.forEach((account, rate) -> add(period, account, rate.times(seconds)));
      until = end;
    }
  }

  private Grain.Period periodOf(Instant moment, Instant now) {
    Map.Entry<Instant, Page> last = pages.floorEntry(moment);
    return last != null && last.getValue().period().to().isAfter(moment)
        ? last.getValue().period()
        : Grain.FINEST_FIRST.getFirst().periodOf(moment, now);
  }

  private void add(Grain.Period period, Account account, GpuTime time) {
    pageFor(period).times().merge(account, time, GpuTime::plus);
  }

  /** A period takes in the shorter ones that it covers. */
  private Page pageFor(Grain.Period period) {
    Page page = pages.get(period.from());
    if (page == null || page.period().to().isBefore(period.to())) {
      Map<Account, GpuTime> times = new HashMap<>();
      SortedMap<Instant, Page> covered = pages.subMap(period.from(), period.to());
      covered
          .values()
          .forEach(
              old -> old.times().forEach((whose, sum) -> times.merge(whose, sum, GpuTime::plus)));
      covered.clear();
      page = new Page(period, times);
      pages.put(period.from(), page);
    }
    return page;
  }
}
