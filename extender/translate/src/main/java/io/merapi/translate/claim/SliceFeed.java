package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Sorts ResourceSlices into pools, and hands those that have changed to the inventory. */
final class SliceFeed {
  private final Inventory inventory;
  private final BiConsumer<HasMetadata, List<String>> notices;
  private final Map<String, Pool> pools = new HashMap<>();
  private final Map<String, ResourceSlice> lastChangeByPool = new LinkedHashMap<>();

  SliceFeed(Inventory inventory, BiConsumer<HasMetadata, List<String>> notices) {
    this.inventory = inventory;
    this.notices = notices;
  }

  void describe(ResourceSlice slice, boolean exists) {
    String pool = Slice.poolOf(slice);
    pools
        .computeIfAbsent(pool, _ -> new Pool())
        .describe(slice.getMetadata().getName(), exists ? read(slice) : null);
    lastChangeByPool.put(pool, slice);
  }

  void flush() {
    lastChangeByPool.forEach(this::settle);
    lastChangeByPool.clear();
  }

  private @Nullable Slice read(ResourceSlice slice) {
    try {
      return Slice.of(slice);
    } catch (IllegalArgumentException fault) {
      warn(slice, "this ResourceSlice is ignored: " + fault.getMessage());
      return null;
    }
  }

  private void settle(String name, ResourceSlice lastChanged) {
    Pool pool = Objects.requireNonNull(pools.get(name));
    pool.settle();
    Optional<String> duplicate = pool.findDuplicate();
    duplicate.ifPresent(device ->
        warn(lastChanged, "its pool is ignored, as it lists device %s twice".formatted(device)));
    inventory.replacePool(name, duplicate.isPresent() ? List.of() : pool.current());
    if (pool.isEmpty()) {
      pools.remove(name);
    }
  }

  private void warn(ResourceSlice slice, String message) {
    notices.accept(slice, List.of(message));
  }
}
