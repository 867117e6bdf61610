package io.merapi.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes objects that will never change again share their equal parts. fabric8 gives every part its
 * own empty lists and maps, and the pods of a gang differ in little but their names. For one
 * thread.
 *
 * <p>It works from the leaves up, so two parts are equal if they consist of the very same smaller
 * ones. The models' own {@code equals} would work out every quantity, however vast.
 */
public final class Compaction {
  private static final String MODELS = HasMetadata.class.getPackageName();
  private static final int MOST_KNOWN = 1 << 15;

  /** There are none for a type that is not one of fabric8's models. */
  private static final ClassValue<Field[]> FIELDS =
      new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
          Field[] fields =
              Stream.of(type.getDeclaredFields())
                  .filter(_ -> type.getPackageName().equals(MODELS))
                  .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0)
                  .toArray(Field[]::new);
          Field.setAccessible(fields, true);
          return fields;
        }
      };

  private record Part(Class<?> type, List<@Nullable Object> contents) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Part part)
          || !type.equals(part.type)
          || contents.size() != part.contents.size()) {
        return false;
      }
      for (int index = 0; index < contents.size(); index++) {
        if (contents.get(index) != part.contents.get(index)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public int hashCode() {
      int hash = type.hashCode();
      for (Object each : contents) {
        hash =
            31 * hash + (each instanceof String ? each.hashCode() : System.identityHashCode(each));
      }
      return hash;
    }
  }

  /** By their {@link Part}, or for texts and numbers by themselves. */
  private final Map<Object, Object> known = new HashMap<>();

  /** Takes an object of the core group. It stays equal to what it was. */
  public void apply(HasMetadata object) {
    if (known.size() > MOST_KNOWN) {
      known.clear();
    }
    var _ = compactFields(object);
  }

  @SuppressWarnings("unchecked") // Each element is replaced by an equal one.
  private @Nullable Object compact(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case String _, Number _ -> shareLeaf(value);
      case List<?> list when list.isEmpty() -> Collections.emptyList();
      case Map<?, ?> map when map.isEmpty() -> Collections.emptyMap();
      case ArrayList<?> list -> {
        list.trimToSize();
        yield compactList((List<@Nullable Object>) list);
      }
      case Map<?, ?> map -> compactMap((Map<Object, @Nullable Object>) map);
      default ->
          FIELDS.get(value.getClass()).length == 0 ? value : share(value, compactFields(value));
    };
  }

  private List<@Nullable Object> compactFields(Object model) {
    Field[] fields = FIELDS.get(model.getClass());
    List<@Nullable Object> contents = new ArrayList<>(fields.length);
    try {
      for (Field field : fields) {
        Object value = compact(field.get(model));
        if (value != null) {
          field.set(model, value);
        }
        contents.add(value);
      }
    } catch (IllegalAccessException failure) {
      throw new IllegalStateException(failure);
    }
    return contents;
  }

  private Object compactList(List<@Nullable Object> list) {
    list.replaceAll(this::compact);
    return share(list, list);
  }

  private Object compactMap(Map<Object, @Nullable Object> map) {
    List<@Nullable Object> contents = new ArrayList<>(2 * map.size());
    for (Map.Entry<Object, @Nullable Object> entry : map.entrySet()) {
      entry.setValue(compact(entry.getValue()));
      contents.add(shareLeaf(entry.getKey()));
      contents.add(entry.getValue());
    }
    return share(map, contents);
  }

  private Object shareLeaf(Object leaf) {
    return known.computeIfAbsent(leaf, _ -> leaf);
  }

  private Object share(Object value, List<@Nullable Object> contents) {
    return known.computeIfAbsent(new Part(value.getClass(), contents), _ -> value);
  }
}
