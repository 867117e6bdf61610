package io.merapi.nvml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Native;
import com.sun.jna.Structure;
import com.sun.jna.ptr.LongByReference;
import io.merapi.gpus.SimulatedMachine;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Turns all that we declare of NVML into assertions, and has the C compiler check them. */
class HeaderTest {
  private static final Map<Class<?>, String> ENUM_PREFIXES =
      Map.of(
          Status.class,
          "NVML_ERROR_",
          Ancestor.class,
          "NVML_TOPOLOGY_",
          RecoveryAction.class,
          "NVML_GPU_RECOVERY_ACTION_",
          Fabric.State.class,
          "NVML_GPU_FABRIC_STATE_",
          Brand.class,
          "NVML_BRAND_",
          Architecture.class,
          "NVML_DEVICE_ARCH_");

  private static final String PRELUDE =
      """
      #define NVML_NO_UNVERSIONED_FUNC_DEFS
      #include <nvml.h>
      #include <stddef.h>
      #define IS(value, type) __builtin_types_compatible_p(__typeof__(value), type)
      #define IS_INTEGER(value, size) (__builtin_classify_type(value) == 1 && sizeof(value) == size)
      #define IS_HANDLE(value) (IS(value, nvmlDevice_t) || IS(value, nvmlEventSet_t) \
          || IS(value, nvmlGpuInstance_t) || IS(value, nvmlComputeInstance_t))
      """;

  @TempDir Path folder;

  @Test
  void everyStructHasTheHeadersLayout() throws Exception {
    List<String> claims = new ArrayList<>();
    for (Class<?> type : classesOf(Structure.class)) {
      var struct = (Structure) type.getConstructor().newInstance();
      claims.add("sizeof(%s) == %d".formatted(nameInC(type), struct.size()));
      for (Field field : type.getDeclaredFields()) {
        String name = field.getName();
        int size =
            switch (field.get(struct)) {
              case byte[] bytes -> bytes.length;
              case Structure inner -> inner.size();
              case null, default -> Native.getNativeSize(field.getType());
            };
        claims.add("offsetof(%s, %s) == %d".formatted(nameInC(type), name, offset(struct, name)));
        claims.add("sizeof(((%s *) 0)->%s) == %d".formatted(nameInC(type), name, size));
      }
    }
    assertThat(claims).contains("sizeof(nvmlMemory_v2_t) == 40");
    compile(assertions(claims));
  }

  @Test
  void everyConstantHasTheHeadersValue() throws Exception {
    Map<String, Object> values = new TreeMap<>();
    for (Field field : Constants.class.getDeclaredFields()) {
      values.put(field.getName(), field.get(null));
    }
    for (Class<?> type : classesOf(Coded.class)) {
      for (Object value : type.getEnumConstants()) {
        String name = value == Status.SUCCESS ? "NVML_SUCCESS" : ENUM_PREFIXES.get(type) + value;
        values.put(name, ((Coded) value).code());
      }
    }
    assertThat(values).containsKeys("NVML_MEMORY_V2", "NVML_ERROR_GPU_IS_LOST");
    Map<String, String> spellings = new HashMap<>();
    Pattern.compile("#define\\s+(nvml\\w+)")
        .matcher(header())
        .results()
        .forEach(macro -> spellings.put(inCapitals(macro.group(1)), macro.group(1)));
    List<String> claims = new ArrayList<>();
    values.forEach(
        (name, value) -> claims.add(spellings.getOrDefault(name, name) + " == " + value));
    compile(assertions(claims));
  }

  @Test
  void everyFunctionHasTheHeadersSignature() throws Exception {
    String header = header();
    StringBuilder checks = new StringBuilder();
    for (Method method : Functions.class.getDeclaredMethods()) {
      String name = Binding.symbol(method.getName());
      Matcher prototype =
          Pattern.compile("nvmlReturn_t\\s+" + name + "\\s*\\(([^)]*)\\)").matcher(header);
      assertThat(prototype.find()).as("nvml.h declares " + name).isTrue();
      List<String> parameters =
          Pattern.compile("(\\w+)\\s*(,|$)")
              .matcher(prototype.group(1))
              .results()
              .map(word -> word.group(1))
              .filter(word -> !word.equals("void"))
              .toList();
      assertThat(parameters).as(name).hasSize(method.getParameterCount());
      List<String> claims = new ArrayList<>();
      claims.add(claim("(nvmlReturn_t) 0", method.getReturnType()));
      for (int at = 0; at < parameters.size(); at++) {
        claims.add(claim(parameters.get(at), method.getParameterTypes()[at]));
      }
      checks.append(
          "void check_%s(%s) {%n%s}%n".formatted(name, prototype.group(1), assertions(claims)));
    }
    assertThat(checks).contains("check_nvmlInit_v2");
    compile(checks.toString());
  }

  @Test
  void aFalseClaimIsCaught() {
    assertThatThrownBy(
            () -> compile(assertions(List.of(claim("(int *) 0", LongByReference.class)))))
        .hasMessageContaining("static assertion failed");
  }

  private static String claim(String value, Class<?> type) {
    return switch (type.getSimpleName()) {
      case "int" -> "IS_INTEGER(%s, 4)".formatted(value);
      case "long" -> "IS_INTEGER(%s, 8)".formatted(value);
      case "IntByReference" -> "IS_INTEGER(*%s, 4)".formatted(value);
      case "LongByReference" -> "IS_INTEGER(*%s, 8)".formatted(value);
      case "byte[]" -> "IS(%s, char *)".formatted(value);
      case "String" -> "IS(%s, const char *)".formatted(value);
      case "Pointer" -> "IS_HANDLE(%s)".formatted(value);
      case "PointerByReference", "Pointer[]" -> "IS_HANDLE(*%s)".formatted(value);
      // The prototype names the newest version of the struct, and the call takes older ones too.
      case "GpuFabricInfoV2" -> "IS(%s, nvmlGpuFabricInfoV_t *)".formatted(value);
      default -> "IS(*%s, %s)".formatted(value, nameInC(type));
    };
  }

  private static String nameInC(Class<?> struct) {
    return "nvml" + Binding.symbol(struct.getSimpleName()) + "_t";
  }

  private static String inCapitals(String camelCase) {
    return camelCase.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }

  private static int offset(Structure struct, String field) throws ReflectiveOperationException {
    Method fieldOffset = Structure.class.getDeclaredMethod("fieldOffset", String.class);
    fieldOffset.setAccessible(true);
    return (int) fieldOffset.invoke(struct, field);
  }

  /** All that the module has of a kind, so that a new one cannot be forgotten. */
  private static List<Class<?>> classesOf(Class<?> kind) throws Exception {
    Path classes = Path.of(Nvml.class.getResource("Nvml.class").toURI()).getParent();
    List<Class<?>> found = new ArrayList<>();
    try (Stream<Path> files = Files.list(classes)) {
      for (Path file : files.toList()) {
        Class<?> type =
            Class.forName("io.merapi.nvml." + file.getFileName().toString().replace(".class", ""));
        if (kind.isAssignableFrom(type) && type != kind) {
          found.add(type);
        }
      }
    }
    return found;
  }

  private static String assertions(List<String> claims) {
    return claims.stream()
        .map(claim -> "_Static_assert(%s, \"%s\");\n".formatted(claim, claim))
        .collect(Collectors.joining());
  }

  /** Preprocessed, with its macros' definitions. */
  private String header() throws IOException {
    Path header = folder.resolve("nvml.i");
    Path source = Files.writeString(folder.resolve("prelude.c"), PRELUDE);
    SimulatedMachine.compile("-E", "-dD", source.toString(), "-o", header.toString());
    return Files.readString(header);
  }

  private void compile(String code) throws IOException {
    Path source = Files.writeString(folder.resolve("claims.c"), PRELUDE + code);
    SimulatedMachine.compile("-fsyntax-only", source.toString());
  }
}
