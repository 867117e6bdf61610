package io.merapi.gpu.health;

import io.merapi.nvml.Device;
import io.merapi.nvml.NvmlException;
import io.merapi.nvml.RecoveryAction;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What one look at a card showed.
 *
 * @param joules the energy counter, which starts from 0 when the card is started anew
 * @param advised whether the driver says when the card needs a reset
 * @param remapPending harmless by itself, but a reset would have ended it
 * @param busy whether a process is known to be on the card
 */
record Checkup(
    Optional<Symptom> symptom,
    OptionalLong joules,
    boolean advised,
    boolean remapPending,
    boolean busy) {
  static Checkup of(Symptom symptom, boolean busy) {
    return new Checkup(Optional.of(symptom), OptionalLong.empty(), false, false, busy);
  }

  static Checkup read(Device device, Xids xids) {
    boolean busy = false;
    try {
      busy = !device.processes().memoryBytes().isEmpty();
      Optional<RecoveryAction> advice = device.recoveryAction();
      Device.RowRemapping rows =
          device.rowRemapping().orElse(new Device.RowRemapping(false, false));
      Optional<Symptom> symptom;
      if (rows.failed() && !xids.isIgnored(Xids.REMAPPING_FAILURE)) {
        symptom =
            Optional.of(
                new Symptom(
                    Symptom.Cure.NONE,
                    "bad memory could not be remapped, and the card needs service"));
      } else if (device.uncorrectedEccErrors().orElse(0) > 0
          && !xids.isIgnored(Xids.DOUBLE_BIT_ERROR)) {
        symptom = Optional.of(Symptom.DOUBLE_BIT_ERROR);
      } else {
        symptom = advice.flatMap(Symptom::of);
      }
      return new Checkup(symptom, joules(device), advice.isPresent(), rows.pending(), busy);
    } catch (NvmlException e) {
      return of(Symptom.of(e), busy);
    }
  }

  /** Some cards fail this call though they are well, so a failure is no symptom. */
  private static OptionalLong joules(Device device) {
    try {
      return device.energyMillijoules().stream().map(energy -> energy / 1000).findAny();
    } catch (NvmlException _) {
      return OptionalLong.empty();
    }
  }
}
