package io.merapi.engine.share;

/** Figures that are compared in order, the lower first. Missing ones count as zero. */
public final class Rank implements Comparable<Rank> {
  public static final Rank LEVEL = new Rank();

  private final double[] figures;

  Rank(double... figures) {
    this.figures = figures;
  }

  @Override
  public int compareTo(Rank other) {
    for (int index = 0; index < Math.max(figures.length, other.figures.length); index++) {
      int order = Double.compare(figure(index), other.figure(index));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  double figure(int index) {
    return index < figures.length ? figures[index] : 0;
  }

  double last() {
    return figures.length == 0 ? 0 : figures[figures.length - 1];
  }
}
