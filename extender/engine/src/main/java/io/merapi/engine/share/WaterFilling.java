package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Divides one resource by weight. A level rises, and each queue gets its weight times that level,
 * up to what it asks for. Under a queue the level starts high enough to fill its guarantee, and
 * stops where its capability is reached.
 */
final class WaterFilling {
  private static final int HALVINGS = 64;

  private final int resource;
  private final Map<Queue, Double> shares = new HashMap<>();

  WaterFilling(Queue root, int resource, long size) {
    this.resource = resource;
    new Basin(root, size).record(Double.MAX_VALUE);
  }

  double shareOf(Queue queue) {
    return shares.getOrDefault(queue, 0.0);
  }

  private final class Basin {
    private final Queue queue;
    private final double asked;
    private final List<Basin> children;
    private double lowest;
    private double highest = Double.MAX_VALUE;

    Basin(Queue queue, long size) {
      this.queue = queue;
      asked = (double) queue.own().requested().total().get(resource);
      children = queue.children().stream().map(child -> new Basin(child, Long.MAX_VALUE)).toList();
      double low =
          queue.guarantee().granted(resource) == 0
              ? 0
              : levelFor(queue.guarantee().granted(resource));
      highest = levelFor(Math.min(size, queue.limit(resource)));
      lowest = Math.min(low, highest);
    }

    void record(double outside) {
      double level = Math.clamp(outside, lowest, highest);
      shares.put(queue, ownAt(level));
      children.forEach(child -> child.record(level));
    }

    private double ownAt(double level) {
      return Math.min(asked, level * queue.weight());
    }

    private double volumeAt(double level) {
      double volume = ownAt(level);
      for (Basin child : children) {
        volume +=
            Math.max(
                (double) child.queue.guarantee().unlent(resource),
                child.volumeAt(Math.clamp(level, child.lowest, child.highest)));
      }
      return volume;
    }

    /** The highest level at which no more than this is given out. */
    private double levelFor(long volume) {
      if (volumeAt(Double.MAX_VALUE) <= (double) volume) {
        return Double.MAX_VALUE;
      }
      double low = 0;
      double high = (double) volume;
      for (int step = 0; step < HALVINGS; step++) {
        double middle = (low + high) / 2;
        if (volumeAt(middle) <= (double) volume) {
          low = middle;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }
}
