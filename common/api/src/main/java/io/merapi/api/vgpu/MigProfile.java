package io.merapi.api.vgpu;

import java.util.List;

/**
 * A kind of MIG instance, as NVML describes it.
 *
 * @param name such as {@code 3g.40gb} or {@code 1g.10gb+me}
 * @param mebibytes its usable memory
 * @param most how many of them one card holds
 * @param starts the memory slices at which one may begin
 */
public record MigProfile(
    String name,
    int mebibytes,
    int computeSlices,
    int memorySlices,
    int most,
    List<Integer> starts) {
  public Cut at(int start) {
    return new Cut(name, start, memorySlices);
  }

  /** Throws an {@link IllegalArgumentException} that names what no card could have. */
  void check() {
    if (!name.matches(Cut.PROFILE_NAME)) {
      throw new IllegalArgumentException(Fields.quote(name) + " is not a profile's name");
    }
    if (mebibytes < 1 || computeSlices < 1 || memorySlices < 1 || most < 1 || starts.isEmpty()) {
      throw new IllegalArgumentException(
          "profile " + name + " needs memory, slices, a count and a start");
    }
    if (computeSlices > Cut.MOST_SLICES
        || starts.size() > Cut.MOST_SLICES
        || starts.stream().anyMatch(start -> start < 0 || start > Cut.MOST_SLICES - memorySlices)) {
      throw new IllegalArgumentException(
          "profile %s reaches beyond %d slices".formatted(name, Cut.MOST_SLICES));
    }
  }
}
