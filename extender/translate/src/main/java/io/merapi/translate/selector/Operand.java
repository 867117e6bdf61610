package io.merapi.translate.selector;

import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;

/** The type of a function's argument, as CEL knows it and as Java does. */
record Operand<T>(CelType cel, Class<T> java) {
  static final Operand<Boolean> BOOL = new Operand<>(SimpleType.BOOL, Boolean.class);
  static final Operand<Long> INT = new Operand<>(SimpleType.INT, Long.class);
  static final Operand<String> STRING = new Operand<>(SimpleType.STRING, String.class);
}
