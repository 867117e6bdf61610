package io.merapi.gpu.mig;

import io.merapi.nvml.Mig;
import io.merapi.nvml.MigProfile;
import io.merapi.nvml.NvmlException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The ways in which a card can be cut, as its driver tells them.
 *
 * @param profiles the smallest first, by memory slices and then by compute slices
 */
public record Layout(List<MigProfile> profiles) {
  public Layout {
    profiles =
        profiles.stream()
            .sorted(
                Comparator.comparingInt(MigProfile::memorySlices)
                    .thenComparingInt(MigProfile::computeSlices)
                    .thenComparing(MigProfile::name))
            .toList();
  }

  static Optional<Layout> read(Mig mig) throws NvmlException {
    return Mode.read(mig).isOn() ? Optional.of(new Layout(mig.profiles())) : Optional.empty();
  }

  public int memorySlices() {
    return profiles.stream()
        .flatMapToInt(
            profile -> profile.starts().stream().mapToInt(start -> start + profile.memorySlices()))
        .max()
        .orElse(0);
  }

  public int computeSlices() {
    return profiles.stream().mapToInt(MigProfile::computeSlices).max().orElse(0);
  }

  public Optional<MigProfile> profile(String name) {
    return profiles.stream().filter(profile -> profile.name().equals(name)).findFirst();
  }
}
