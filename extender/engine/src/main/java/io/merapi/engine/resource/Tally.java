package io.merapi.engine.resource;

import java.util.Arrays;

/** A running total, which grows as new resources appear. */
public final class Tally {
  private long[] values = new long[0];

  public long get(int position) {
    return position < values.length ? values[position] : 0;
  }

  public void add(int position, long amount) {
    if (position >= values.length) {
      values = Arrays.copyOf(values, position + 1);
    }
    values[position] += amount;
  }

  /** Adds so many copies; a negative number takes them away. */
  public void add(Amounts amounts, int copies) {
    for (int position = amounts.size() - 1; position >= 0; position--) {
      add(position, amounts.get(position) * copies);
    }
  }

  public Amounts snapshot() {
    return new Amounts(values);
  }
}
