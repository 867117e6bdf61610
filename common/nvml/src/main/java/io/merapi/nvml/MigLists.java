package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The two ways in which NVML lists things, for GPU instances and compute instances alike. */
final class MigLists {
  /** In case a driver never says that the kinds have ended. */
  private static final int MOST_KINDS = 256;

  /** NVML does not ask how much room there is, so there is more than it should need. */
  private static final int SPARE_HANDLES = 64;

  interface ProfileCall<T> {
    int fill(Functions nvml, int kind, T info);
  }

  interface HandlesCall {
    int fill(Functions nvml, Pointer[] handles, IntByReference count);
  }

  private MigLists() {}

  /** Asks for each kind of profile in turn, until the driver knows no more. */
  static <T> List<T> profiles(Binding binding, Supplier<T> blank, ProfileCall<T> call)
      throws NvmlException {
    List<T> profiles = new ArrayList<>();
    T next = blank.get();
    for (int kind : IntStream.range(0, MOST_KINDS).toArray()) {
      T info = next;
      int code = binding.attempt(nvml -> call.fill(nvml, kind, info));
      Status status = Status.of(code);
      if (status == Status.SUCCESS) {
        profiles.add(info);
        next = blank.get();
      } else if (status == Status.INVALID_ARGUMENT && kind > 0) {
        break;
      } else if (status != Status.NOT_SUPPORTED) {
        throw new NvmlException("read the MIG profiles", code);
      }
    }
    return profiles;
  }

  static List<Pointer> handles(Binding binding, int most, HandlesCall call) throws NvmlException {
    var handles = new Pointer[most + SPARE_HANDLES];
    var count = new IntByReference(handles.length);
    return binding.unless(
            Status.NOT_SUPPORTED, "list the MIG instances", nvml -> call.fill(nvml, handles, count))
        ? Arrays.asList(handles).subList(0, count.getValue())
        : List.of();
  }
}
