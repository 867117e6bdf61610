package io.merapi.engine.resource;

import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Gives each resource name its position in every vector. */
public final class ResourceIndex {
  /** Far above any real node or pod, and low enough that a cluster's sums do not overflow. */
  private static final long LARGEST_AMOUNT = 1L << 50;

  private final Map<String, Integer> positions = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private final BitSet devices = new BitSet();
  private final BitSet gpus = new BitSet();

  public int positionOf(String resource) {
    return positions.computeIfAbsent(
        resource,
        name -> {
          devices.set(names.size(), Resources.isDevice(name));
          gpus.set(names.size(), Resources.isWholeGpus(name));
          names.add(name);
          return names.size() - 1;
        });
  }

  public String nameOf(int position) {
    return names.get(position);
  }

  /** Whether it is an extended resource. */
  public boolean isDevice(int position) {
    return devices.get(position);
  }

  public boolean isGpu(int position) {
    return gpus.get(position);
  }

  public int size() {
    return names.size();
  }

  public String format(int position, long amount) {
    return Resources.format(nameOf(position), amount);
  }

  /** The vector of a node or a pod. */
  public Amounts amountsOf(Resources resources) {
    return amountsOf(resources, LARGEST_AMOUNT);
  }

  /** The vector of a whole gang, which may exceed any one node's. */
  public Amounts totalOf(Resources resources) {
    return amountsOf(resources, Long.MAX_VALUE);
  }

  private Amounts amountsOf(Resources resources, long largest) {
    Tally tally = new Tally();
    resources
        .amounts()
        .forEach((name, amount) -> tally.add(positionOf(name), Math.clamp(amount, 0, largest)));
    return tally.snapshot();
  }

  public Resources resourcesOf(Tally tally) {
    Map<String, Long> amounts = new HashMap<>();
    for (int position = 0; position < size(); position++) {
      if (tally.get(position) != 0) {
        amounts.put(nameOf(position), tally.get(position));
      }
    }
    return new Resources(amounts);
  }

  /**
   * The position of a resource of which more is needed than is available, or -1. An extended
   * resource is preferred, as it is the one that users want to hear about. What is not needed never
   * falls short.
   */
  public int shortOf(Amounts needed, IntToLongFunction available) {
    int found = -1;
    for (int position = 0; position < needed.size(); position++) {
      if (needed.get(position) > 0 && needed.get(position) > available.applyAsLong(position)) {
        if (Resources.isDevice(nameOf(position))) {
          return position;
        }
        found = found < 0 ? position : found;
      }
    }
    return found;
  }
}
