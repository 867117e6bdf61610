package io.merapi.translate.selector;

import static io.merapi.translate.selector.Functions.Style.GLOBAL;
import static io.merapi.translate.selector.Functions.Style.METHOD;

import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;

/** Kubernetes' functions for semantic versions. */
final class VersionFunctions {
  private static final Operand<Version> VERSION =
      new Operand<>(OpaqueType.create("kubernetes.Semver"), Version.class);

  private VersionFunctions() {}

  static void define(Functions functions) {
    functions.add(GLOBAL, "semver", Operand.STRING, VERSION.cel(), Version::parse);
    functions.add(
        GLOBAL, "semver", Operand.STRING, Operand.BOOL, VERSION.cel(), VersionFunctions::parse);
    functions.add(
        GLOBAL, "isSemver", Operand.STRING, SimpleType.BOOL, text -> isVersion(text, false));
    functions.add(
        GLOBAL,
        "isSemver",
        Operand.STRING,
        Operand.BOOL,
        SimpleType.BOOL,
        VersionFunctions::isVersion);
    functions.add(METHOD, "major", VERSION, SimpleType.INT, Version::major);
    functions.add(METHOD, "minor", VERSION, SimpleType.INT, Version::minor);
    functions.add(METHOD, "patch", VERSION, SimpleType.INT, Version::patch);
    functions.addComparisons(VERSION);
  }

  private static Version parse(String text, boolean loosely) {
    return loosely ? Version.parseLoosely(text) : Version.parse(text);
  }

  private static boolean isVersion(String text, boolean loosely) {
    return Functions.succeeds(() -> parse(text, loosely));
  }
}
