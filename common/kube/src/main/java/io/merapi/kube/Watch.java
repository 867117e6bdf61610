package io.merapi.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The known objects of one type, and news of their changes. The objects are shared: never change
 * one. By the time a listener hears of a change, {@link #get} shows it.
 */
public final class Watch<T extends HasMetadata> {
  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

  private final Consumer<T> trim;
  private final Map<String, T> objects = new ConcurrentHashMap<>();
  private final List<Listener<T>> listeners = new ArrayList<>();

  /** Hears of changes one at a time and in order, and must not block. */
  @FunctionalInterface
  public interface Listener<T> {
    /**
     * {@code before} is null for a new object and {@code after} for a deleted one. When both are
     * given they have the same UID: an object that was replaced is a deletion and then an addition.
     */
    void changed(@Nullable T before, @Nullable T after);
  }

  Watch(Consumer<T> trim) {
    this.trim = trim;
  }

  /** {@code namespace/name}, or the name alone for a cluster-wide object. */
  public static String key(HasMetadata object) {
    return key(object.getMetadata().getNamespace(), object.getMetadata().getName());
  }

  public static String key(@Nullable String namespace, String name) {
    return namespace == null || namespace.isEmpty() ? name : namespace + "/" + name;
  }

  public Optional<T> get(String key) {
    return Optional.ofNullable(objects.get(key));
  }

  public Optional<T> get(String namespace, String name) {
    return get(key(namespace, name));
  }

  public List<T> list() {
    return List.copyOf(objects.values());
  }

  /** Adds a listener, which first hears of every object already known. */
  public synchronized void listen(Listener<T> listener) {
    listeners.add(listener);
    objects.forEach((key, object) -> tell(listener, key, null, object));
  }

  /** Whether this very version is known. */
  boolean has(T object) {
    T known = objects.get(key(object));
    return known != null
        && Objects.equals(known.getMetadata().getUid(), object.getMetadata().getUid())
        && Objects.equals(
            known.getMetadata().getResourceVersion(), object.getMetadata().getResourceVersion());
  }

  void retain(Set<String> keys) {
    objects.keySet().stream().filter(key -> !keys.contains(key)).toList().forEach(this::remove);
  }

  synchronized void put(T object) {
    trim.accept(object);
    String key = key(object);
    T known = objects.get(key);
    if (known != null
        && !Objects.equals(known.getMetadata().getUid(), object.getMetadata().getUid())) {
      remove(key);
    }
    T before = objects.put(key, object);
    listeners.forEach(listener -> tell(listener, key, before, object));
  }

  synchronized void remove(String key) {
    T before = objects.remove(key);
    if (before != null) {
      listeners.forEach(listener -> tell(listener, key, before, null));
    }
  }

  private void tell(Listener<T> listener, String key, @Nullable T before, @Nullable T after) {
    try {
      listener.changed(before, after);
    } catch (RuntimeException | StackOverflowError failure) {
      LOG.error("A listener failed on {}", key, failure);
    }
  }
}
