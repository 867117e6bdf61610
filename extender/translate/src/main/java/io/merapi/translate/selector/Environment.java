package io.merapi.translate.selector;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelOptions;
import dev.cel.compiler.CelCompilerLibrary;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntimeLibrary;
import dev.cel.runtime.CelStandardFunctions;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/**
 * The language that Kubernetes gives selectors, less its functions for URLs, addresses and formats.
 */
final class Environment {
  /** For each device. Selectors run on the engine's thread, and no device has 33 attributes. */
  private static final int MOST_ITERATIONS = 1000;

  static final Cel CEL = build();

  private Environment() {}

  private static Cel build() {
    CelOptions options =
        CelOptions.current()
            .enableHeterogeneousNumericComparisons(true)
            .comprehensionMaxIterations(MOST_ITERATIONS)
            .build();
    CelBuilder builder =
        CelFactory.plannerCelBuilder()
            .setOptions(options)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(CelExtensions.bindings());
    extend(builder, CelExtensions.optional());
    extend(
        builder,
        CelExtensions.strings(
            EnumSet.complementOf(
                EnumSet.of(
                    CelStringExtensions.Function.INDEX_OF,
                    CelStringExtensions.Function.LAST_INDEX_OF))));
    extend(builder, CelExtensions.sets());
    extend(builder, CelExtensions.lists());
    extend(builder, CelExtensions.comprehensions());
    DeviceVariable.declare(builder);
    replaceStandardFunctions(builder);
    Functions functions = new Functions();
    QuantityFunctions.define(functions);
    VersionFunctions.define(functions);
    ListFunctions.define(functions);
    StringFunctions.define(functions);
    functions.addTo(builder);
    return builder.build();
  }

  private static <L extends CelCompilerLibrary & CelRuntimeLibrary> void extend(
      CelBuilder builder, L library) {
    builder.addCompilerLibraries(library).addRuntimeLibraries(library);
  }

  /**
   * The standard {@code in} looks the key up, and so would find every domain in every device. The
   * standard {@code matches} compiles any pattern.
   */
  private static void replaceStandardFunctions(CelBuilder builder) {
    builder
        .setStandardFunctions(
            CelStandardFunctions.newBuilder()
                .excludeFunctions(
                    CelStandardFunctions.StandardFunction.IN,
                    CelStandardFunctions.StandardFunction.MATCHES)
                .build())
        .addFunctionBindings(
            CelFunctionBinding.fromOverloads(
                "@in",
                CelFunctionBinding.from(
                    "in_map", Object.class, Map.class, (key, map) -> isAmong(key, map.keySet())),
                CelFunctionBinding.from("in_list", Object.class, List.class, Environment::isAmong)))
        .addFunctionBindings(
            CelFunctionBinding.fromOverloads(
                "matches",
                CelFunctionBinding.from(
                    "matches", String.class, String.class, Environment::matches)));
  }

  private static Object matches(String text, String pattern) {
    return Functions.call(() -> Patterns.match(pattern, text).find());
  }

  private static boolean isAmong(Object sought, Collection<?> values) {
    return values.stream().anyMatch(value -> ListFunctions.areEqual(sought, value));
  }
}
