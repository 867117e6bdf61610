package io.merapi.gpu.mig;

import io.merapi.gpus.SimulatedMachine;
import io.merapi.nvml.Nvml;
import io.merapi.nvml.NvmlException;
import java.nio.file.Path;
import java.util.List;

/** A simulated card in MIG mode, lent on the caller's thread through the real binding. */
final class MigNode implements DeviceLender, AutoCloseable {
  final SimulatedMachine machine;
  final String card;
  final Path checkpoints;
  final Cutter cutter;
  private Nvml nvml;

  MigNode(Path folder, String model) throws NvmlException {
    machine = new SimulatedMachine(folder.resolve("machine"), model, 1);
    machine.run("mig 0 on");
    card = machine.uuid(0);
    checkpoints = folder.resolve("checkpoints");
    cutter = new Cutter(this, checkpoints, machine.procfs());
    nvml = Nvml.open(SimulatedMachine.library().toString());
  }

  /** Takes a place such as {@code 2g.20gb@4}. */
  Order order(String owner, String place) {
    String[] parts = place.split("@", -1);
    return new Order(owner, card, parts[0], Integer.parseInt(parts[1]));
  }

  CardState reconcile(Order... wanted) throws MigException {
    return cutter.reconcile(card, List.of(wanted), _ -> false);
  }

  List<String> instances() {
    return machine.instances(0);
  }

  Path checkpoint() {
    return checkpoints.resolve(card + ".json");
  }

  /** Runs a verb that needs the driver let go, or that cuts its clients off. */
  void withoutDriver(String verb) throws NvmlException {
    nvml.close();
    machine.run(verb);
    nvml = Nvml.open(SimulatedMachine.library().toString());
  }

  @Override
  public <T> T borrow(String uuid, Work<T> work) throws MigException {
    try {
      return work.with(nvml.device(uuid));
    } catch (NvmlException failure) {
      throw MigException.of(uuid, failure);
    }
  }

  @Override
  public <T> T borrowAlone(String uuid, Work<T> work) throws MigException {
    return borrow(uuid, work);
  }

  @Override
  public void close() {
    nvml.close();
    machine.close();
  }
}
