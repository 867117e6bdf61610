package io.merapi.colocation;

import io.merapi.colocation.config.Kind;
import java.util.function.ToLongFunction;

/** Amounts, in millicores and bytes. */
record Use(long cpu, long memory) {
  static final Use NONE = new Use(0, 0);

  static Use from(ToLongFunction<Kind> amounts) {
    return new Use(amounts.applyAsLong(Kind.CPU), amounts.applyAsLong(Kind.MEMORY));
  }

  long of(Kind kind) {
    return kind == Kind.CPU ? cpu : memory;
  }

  Use plus(Use other) {
    return new Use(cpu + other.cpu, memory + other.memory);
  }
}
