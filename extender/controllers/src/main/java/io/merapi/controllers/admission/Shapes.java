package io.merapi.controllers.admission;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.FieldsV1;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Holds JSON against a Kubernetes type, as a CRD's schema would if ours did not leave it open. An
 * unknown field is only a warning, since it may be that of a later Kubernetes.
 */
final class Shapes {
  private static final int MOST_TYPING_ERRORS = 2;
  private static final Map<Class<?>, Map<String, Type>> FIELDS = new ConcurrentHashMap<>();

  private Shapes() {}

  static void check(Field field, Type type, Findings findings) {
    if (!field.isPresent()) {
      return;
    }
    Class<?> raw =
        (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    String wanted = unmetKind(field.value(), raw);
    if (wanted != null) {
      findings.fault(field.path(), "must be " + wanted);
    } else if (type instanceof ParameterizedType generic) {
      checkMembers(field, List.of(generic.getActualTypeArguments()).getLast(), findings);
    } else if (field.value().isObject() && raw != FieldsV1.class) {
      checkFields(field, FIELDS.computeIfAbsent(raw, Shapes::fieldsOf), findings);
    }
  }

  private static void checkMembers(Field listOrMap, Type member, Findings findings) {
    for (String key : listOrMap.keys()) {

      check(listOrMap.entry(key), member, findings);
    }
    for (Field item : listOrMap.items()) {
      if (!item.isPresent()) {
        findings.fault(item.path(), "must not be null");
      }
      check(item, member, findings);
    }
  }

  static void warnOfUnknownFields(Field object, Set<String> known, Findings findings) {
    for (String name : object.keys()) {
      if (!known.contains(name)) {
        findings.warn(
            object.at(name).path(),
            known.stream()
                .filter(other -> Math.abs(other.length() - name.length()) <= MOST_TYPING_ERRORS)
                .filter(other -> typingErrors(name, other) <= MOST_TYPING_ERRORS)
                .min(
                    Comparator.comparingInt((String other) -> typingErrors(name, other))
                        .thenComparing(Comparator.naturalOrder()))
                .map(nearest -> "unknown field; did you mean " + nearest + "?")
                .orElse("unknown field"));
      }
    }
  }

  private static void checkFields(Field object, Map<String, Type> known, Findings findings) {
    warnOfUnknownFields(object, known.keySet(), findings);
    for (String name : object.keys()) {
      Type type = known.get(name);
      if (type != null) {
        check(object.at(name), type, findings);
      }
    }
  }

  private static @Nullable String unmetKind(JsonNode value, Class<?> type) {
    if (type == String.class) {
      return value.isString()
          ? null
          : value.isValueNode() ? "a string: put it in quotes" : "a string";
    }
    if (type == Boolean.class) {
      return value.isBoolean() ? null : "true or false";
    }
    if (type == Integer.class) {
      return value.isIntegralNumber() && value.canConvertToInt()
          ? null
          : "a whole number of 32 bits";
    }
    if (type == Long.class) {
      return value.isIntegralNumber() && value.canConvertToLong() ? null : "a whole number";
    }
    if (type == Quantity.class || type == IntOrString.class) {
      return value.isString() || value.isNumber() ? null : "a number or a string";
    }
    if (type == List.class) {
      return value.isArray() ? null : "a list";
    }
    return value.isObject() ? null : "a map";
  }

  private static Map<String, Type> fieldsOf(Class<?> type) {
    Map<String, Type> fields = new HashMap<>();
    for (var field : type.getDeclaredFields()) {
      JsonProperty property = field.getAnnotation(JsonProperty.class);
      if (property != null) {
        fields.put(property.value(), field.getGenericType());
      }
    }
    return fields;
  }

  /** Levenshtein's distance, without regard to case. */
  private static int typingErrors(String typed, String meant) {
    int[] above = IntStream.rangeClosed(0, meant.length()).toArray();
    for (int row = 0; row < typed.length(); row++) {
      int[] current = new int[above.length];
      current[0] = row + 1;
      for (int column = 0; column < meant.length(); column++) {
        int replacing = above[column] + (typed.regionMatches(true, row, meant, column, 1) ? 0 : 1);
        current[column + 1] = Math.min(replacing, Math.min(above[column + 1], current[column]) + 1);
      }
      above = current;
    }
    return above[meant.length()];
  }
}
