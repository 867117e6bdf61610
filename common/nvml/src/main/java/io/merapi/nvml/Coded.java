package io.merapi.nvml;

import java.util.Arrays;
import java.util.Optional;

/** A value of one of nvml.h's enums. */
interface Coded {
  int code();

  /** Empty for a code that is newer than this program. */
  static <T extends Coded> Optional<T> find(T[] values, int code) {
    return Arrays.stream(values).filter(value -> value.code() == code).findFirst();
  }
}
