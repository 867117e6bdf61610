package io.merapi.node;

import io.merapi.sandbox.GpuMode;

/** Closing it ends the test's pods, and gives the real node back to the vGPU daemon. */
record OtherMode(Worker worker) implements AutoCloseable {
  @Override
  public void close() {
    try {
      worker.deletePods();
    } finally {
      worker.relabel(GpuMode.VGPU);
    }
  }
}
