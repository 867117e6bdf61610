package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.IntByReference;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The processes on one card. */
public final class Processes {
  private static final int FIRST_ROOM = 16;
  private static final int MOST_ROOM = 1 << 14;

  private interface Listing<T> {
    int fill(Functions nvml, IntByReference count, T first);
  }

  private final Binding binding;
  private final Pointer card;

  Processes(Binding binding, Pointer card) {
    this.binding = binding;
    this.card = card;
  }

  /** By pid, for compute and graphics processes alike. It is 0 where the driver does not tell. */
  public Map<Integer, Long> memoryBytes() throws NvmlException {
    Map<Integer, Long> memory = new TreeMap<>();
    // A process of both kinds is in both lists, with all of its memory each time.
    BiConsumer<Integer, Long> add =
        (pid, bytes) ->
            memory.merge(pid, bytes == Constants.NVML_VALUE_NOT_AVAILABLE ? 0 : bytes, Math::max);
    // Not the _v3 calls: they tell no more, and early drivers of the 535 series write longer
    // entries for them than the header has.
    collect(
        (nvml, count, first) -> nvml.nvmlDeviceGetComputeRunningProcessesV2(card, count, first),
        (nvml, count, first) -> nvml.nvmlDeviceGetComputeRunningProcesses(card, count, first),
        add);
    collect(
        (nvml, count, first) -> nvml.nvmlDeviceGetGraphicsRunningProcessesV2(card, count, first),
        (nvml, count, first) -> nvml.nvmlDeviceGetGraphicsRunningProcesses(card, count, first),
        add);
    return memory;
  }

  /** By pid, from each one's newest sample after the given time. Idle processes have none. */
  public Map<Integer, Integer> busyPercent(Instant since) throws NvmlException {
    long microseconds = since.toEpochMilli() * 1000;
    Map<Integer, Integer> busy = new TreeMap<>();
    list(
            Structs.ProcessUtilizationSample::new,
            (nvml, count, first) ->
                nvml.nvmlDeviceGetProcessUtilization(card, first, count, microseconds))
        .orElse(List.of())
        .stream()
        .sorted(Comparator.comparingLong(sample -> sample.timeStamp))
        .forEachOrdered(sample -> busy.put(sample.pid, sample.smUtil));
    return busy;
  }

  private void collect(
      Listing<Structs.ProcessInfoV2> newer,
      Listing<Structs.ProcessInfoV1> older,
      BiConsumer<Integer, Long> add)
      throws NvmlException {
    Optional<List<Structs.ProcessInfoV2>> found = list(Structs.ProcessInfoV2::new, newer);
    if (found.isPresent()) {
      found.get().forEach(info -> add.accept(info.pid, info.usedGpuMemory));
    } else {
      list(Structs.ProcessInfoV1::new, older)
          .orElse(List.of())
          .forEach(info -> add.accept(info.pid, info.usedGpuMemory));
    }
  }

  /** Empty if the call is not offered. The list can grow between two attempts. */
  private <T extends Structure> Optional<List<T>> list(Supplier<T> entry, Listing<T> listing)
      throws NvmlException {
    int room = FIRST_ROOM;
    while (true) {
      T first = entry.get();
      @SuppressWarnings("unchecked") // JNA makes the array of the entry's own class.
      T[] entries = (T[]) first.toArray(room);
      var count = new IntByReference(room);
      int code = binding.attempt(nvml -> listing.fill(nvml, count, first));
      Status status = Status.of(code);
      if (status == Status.SUCCESS) {
        List<T> filled = List.of(entries).subList(0, Math.clamp(count.getValue(), 0, room));
        filled.forEach(Structure::read);
        return Optional.of(filled);
      } else if (status == Status.NOT_FOUND || status.meansNotOffered()) {
        return Optional.empty();
      } else if (status != Status.INSUFFICIENT_SIZE || room == MOST_ROOM) {
        throw new NvmlException("list the processes", code);
      }
      room = Math.min(MOST_ROOM, Math.max(2 * room, count.getValue()));
    }
  }
}
