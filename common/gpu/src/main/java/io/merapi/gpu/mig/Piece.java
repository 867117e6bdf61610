package io.merapi.gpu.mig;

import io.merapi.nvml.GpuInstance;
import io.merapi.nvml.Mig;
import io.merapi.nvml.MigDevice;
import io.merapi.nvml.MigProfile;
import io.merapi.nvml.NvmlException;
import java.util.ArrayList;
import java.util.List;

/** A GPU instance on a card, whoever made it, with its compute instances. */
record Piece(GpuInstance hardware, List<MigDevice> devices) {
  static List<Piece> readAll(Mig mig, Layout layout) throws NvmlException {
    List<GpuInstance> instances = new ArrayList<>();
    for (MigProfile profile : layout.profiles()) {
      instances.addAll(mig.instances(profile));
    }
    List<MigDevice> devices = instances.isEmpty() ? List.of() : mig.devices();
    return instances.stream().map(instance -> among(devices, instance)).toList();
  }

  static Piece among(List<MigDevice> all, GpuInstance instance) {
    return new Piece(
        instance, all.stream().filter(device -> device.gpuInstanceId() == instance.id()).toList());
  }

  int id() {
    return hardware.id();
  }

  boolean matches(Order order) {
    return hardware.start() == order.start() && hardware.profile().name().equals(order.profile());
  }

  boolean overlaps(MigProfile profile, int start) {
    return start < hardware.start() + hardware.profile().memorySlices()
        && hardware.start() < start + profile.memorySlices();
  }

  Obstacle as(Obstacle.Kind kind) {
    return new Obstacle(
        kind, hardware.profile().name(), hardware.start(), hardware.profile().memorySlices());
  }
}
