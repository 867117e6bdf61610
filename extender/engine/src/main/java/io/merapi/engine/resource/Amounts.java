package io.merapi.engine.resource;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable vector. Positions beyond its size are zero. */
public final class Amounts {
  public static final Amounts NONE = new Amounts(new long[0]);

  private final long[] values;

  Amounts(long[] source) {
    int size = source.length;
    while (size > 0 && source[size - 1] == 0) {
      size--;
    }
    values = Arrays.copyOf(source, size);
  }

  public int size() {
    return values.length;
  }

  public boolean isEmpty() {
    return values.length == 0;
  }

  public long get(int position) {
    return position < values.length ? values[position] : 0;
  }

  /** This and so many copies of another. The sum saturates, so an absurd gang never looks small. */
  public Amounts plus(Amounts other, int copies) {
    long[] sum = new long[Math.max(size(), other.size())];
    for (int position = 0; position < sum.length; position++) {
      long own = get(position);
      long each = other.get(position);
      boolean overflows = each > 0 && copies > (Long.MAX_VALUE - own) / each;
      sum[position] = overflows ? Long.MAX_VALUE : own + each * copies;
    }
    return new Amounts(sum);
  }

  /** What is left of this after taking another away, and never less than nothing. */
  public Amounts beyond(Tally taken) {
    long[] rest = new long[size()];
    Arrays.setAll(rest, position -> Math.max(0, values[position] - taken.get(position)));
    return new Amounts(rest);
  }

  public boolean covers(Amounts other) {
    for (int position = 0; position < other.size(); position++) {
      if (other.get(position) > get(position)) {
        return false;
      }
    }
    return true;
  }

  /** The greater of the two, for each resource. */
  public Amounts atLeast(Amounts other) {
    long[] most = new long[Math.max(size(), other.size())];
    Arrays.setAll(most, position -> Math.max(get(position), other.get(position)));
    return new Amounts(most);
  }

  /** With at least so much of one resource. */
  public Amounts raisedTo(int position, long least) {
    if (get(position) >= least) {
      return this;
    }
    long[] raised = Arrays.copyOf(values, Math.max(size(), position + 1));
    raised[position] = least;
    return new Amounts(raised);
  }

  /** How many copies of this the given amounts would cover, fractions included. */
  public double copiesIn(Tally available) {
    double copies = Double.POSITIVE_INFINITY;
    for (int position = 0; position < values.length; position++) {
      if (values[position] > 0) {
        copies = Math.min(copies, (double) available.get(position) / values[position]);
      }
    }
    return copies;
  }

  /** The same in whole copies, of amounts that are not negative. */
  public long wholeCopiesIn(long[] available) {
    long copies = Long.MAX_VALUE;
    for (int position = 0; position < values.length; position++) {
      if (values[position] > 0) {
        copies =
            Math.min(
                copies, position < available.length ? available[position] / values[position] : 0);
      }
    }
    return copies;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Amounts amounts && Arrays.equals(values, amounts.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }
}
