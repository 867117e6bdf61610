package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import java.util.Optional;

/**
 * What programs choose a card by.
 *
 * @param brand such as {@code Nvidia}, or {@code Unknown}
 * @param architecture such as {@code Hopper}, or {@code Unknown}
 * @param cudaDriver the newest CUDA that the driver runs
 */
public record Traits(
    String brand,
    String architecture,
    Optional<Version> computeCapability,
    Optional<Version> cudaDriver) {
  private static final String UNKNOWN = "Unknown";

  static Traits read(Binding binding, Pointer card) throws NvmlException {
    // Both stay 0, which names nothing, if the driver does not tell.
    var brand = new IntByReference(0);
    var architecture = new IntByReference(0);
    binding.offers("read the brand", nvml -> nvml.nvmlDeviceGetBrand(card, brand));
    binding.offers(
        "read the architecture", nvml -> nvml.nvmlDeviceGetArchitecture(card, architecture));
    return new Traits(
        Coded.find(Brand.values(), brand.getValue()).map(Brand::word).orElse(UNKNOWN),
        Coded.find(Architecture.values(), architecture.getValue())
            .map(Architecture::word)
            .orElse(UNKNOWN),
        computeCapability(binding, card),
        cudaDriver(binding));
  }

  private static Optional<Version> computeCapability(Binding binding, Pointer card)
      throws NvmlException {
    var major = new IntByReference();
    var minor = new IntByReference();
    return binding.offers(
            "read the compute capability",
            nvml -> nvml.nvmlDeviceGetCudaComputeCapability(card, major, minor))
        ? Optional.of(new Version(major.getValue(), minor.getValue()))
        : Optional.empty();
  }

  /** Not the {@code _v2} call, which fails where the loader cannot find libcuda, as in our pods. */
  private static Optional<Version> cudaDriver(Binding binding) throws NvmlException {
    var number = new IntByReference();
    return binding.offers(
            "read CUDA's version", nvml -> nvml.nvmlSystemGetCudaDriverVersion(number))
        ? Optional.of(new Version(number.getValue() / 1000, number.getValue() % 1000 / 10))
        : Optional.empty();
  }
}
