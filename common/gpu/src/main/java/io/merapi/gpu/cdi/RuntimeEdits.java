package io.merapi.gpu.cdi;

import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.inventory.Gpu;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Leaves the work to {@code nvidia-container-runtime}. It sees the container after the CDI edits,
 * and reads the request in the same way in its legacy, cdi and jit-cdi modes.
 */
public final class RuntimeEdits implements DriverEdits {
  private static final String PROGRAM = "nvidia-container-runtime";
  private static final List<String> FOLDERS =
      List.of("/usr/bin", "/usr/local/bin", "/usr/local/nvidia/toolkit");

  private RuntimeEdits() {}

  /** Throws {@link MissingException} unless that runtime is installed. */
  public static DriverEdits find(HostFiles host) {
    if (FOLDERS.stream().allMatch(folder -> host.find(Path.of(folder, PROGRAM)).isEmpty())) {
      throw new MissingException(
          "the NVIDIA container toolkit is not installed: there is no %s in %s"
              .formatted(PROGRAM, String.join(" or ", FOLDERS)));
    }
    return new RuntimeEdits();
  }

  @Override
  public String version() {
    return CdiDirectory.VERSION;
  }

  @Override
  public Edits common() {
    // A CDI device may not be empty.
    return new Edits().environment("MERAPI_DRIVER_INJECTION", "runtime");
  }

  @Override
  public Edits forCards(List<Gpu> cards) {
    return request(cards.stream().map(Gpu::uuid).toList());
  }

  @Override
  public Edits forInstances(List<String> uuids) {
    return request(uuids);
  }

  private static Edits request(List<String> uuids) {
    Edits edits = new Edits().environment(VISIBLE_DEVICES, String.join(",", uuids));
    // A toolkit that is set to distrust the variable takes these instead.
    uuids.forEach(
        uuid -> edits.readOnly(Path.of("/dev/null"), "/var/run/nvidia-container-devices/" + uuid));
    return edits;
  }

  @Override
  public Optional<String> gap(Gpu card) {
    return Optional.empty();
  }
}
