package io.merapi.api.numa;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers of CPUs or of NUMA nodes, which the kernel and the kubelet write as {@code 0-3,8}. */
public final class IdSet {
  public static final IdSet EMPTY = new IdSet(new BitSet());

  // Far above what any kernel allows. It bounds the memory that a bad range can take.
  private static final int LARGEST = 65_535;
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  private final BitSet ids;

  private IdSet(BitSet ids) {
    this.ids = ids;
  }

  public static IdSet of(int... ids) {
    return of(IntStream.of(ids));
  }

  public static IdSet of(IntStream ids) {
    return new IdSet(ids.map(IdSet::checked).collect(BitSet::new, BitSet::set, BitSet::or));
  }

  /** Null and blank text give the empty set. Bad text gives an IllegalArgumentException. */
  @JsonCreator
  public static IdSet parse(@Nullable String text) {
    if (text == null || text.isBlank()) {
      return EMPTY;
    }
    BitSet ids = new BitSet();
    for (String part : text.split(",", -1)) {
      Matcher range = RANGE.matcher(part.strip());
      if (!range.matches()) {
        throw new IllegalArgumentException(
            "'%s' is not a list such as 0-3,8".formatted(text.strip()));
      }
      int first = checked(Integer.parseInt(range.group(1)));
      int last = range.group(2) == null ? first : checked(Integer.parseInt(range.group(2)));
      if (last < first) {
        throw new IllegalArgumentException("the range " + part.strip() + " runs backwards");
      }
      ids.set(first, last + 1);
    }
    return new IdSet(ids);
  }

  public boolean contains(int id) {
    return id >= 0 && ids.get(id);
  }

  public boolean isEmpty() {
    return ids.isEmpty();
  }

  public int size() {
    return ids.cardinality();
  }

  /** In rising order. */
  public IntStream stream() {
    return ids.stream();
  }

  public BitSet toBitSet() {
    return (BitSet) ids.clone();
  }

  public IdSet plus(IdSet other) {
    BitSet union = toBitSet();
    union.or(other.ids);
    return new IdSet(union);
  }

  public IdSet minus(IdSet other) {
    BitSet rest = toBitSet();
    rest.andNot(other.ids);
    return new IdSet(rest);
  }

  public boolean overlaps(IdSet other) {
    return ids.intersects(other.ids);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IdSet set && ids.equals(set.ids);
  }

  @Override
  public int hashCode() {
    return ids.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    int first = ids.nextSetBit(0);
    while (first >= 0) {
      int last = ids.nextClearBit(first) - 1;
      text.add(first == last ? String.valueOf(first) : first + "-" + last);
      first = ids.nextSetBit(last + 1);
    }
    return text.toString();
  }

  static IdSet orEmpty(@Nullable IdSet set) {
    return set == null ? EMPTY : set;
  }

  private static int checked(int id) {
    if (id < 0 || id > LARGEST) {
      throw new IllegalArgumentException(id + " is not between 0 and " + LARGEST);
    }
    return id;
  }
}
