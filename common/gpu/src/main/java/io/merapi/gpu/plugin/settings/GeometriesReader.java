package io.merapi.gpu.plugin.settings;

import io.merapi.api.vgpu.Cut;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Reads {@code knownMigGeometries}. */
final class GeometriesReader {
  private static final int MOST_GEOMETRIES = 128;

  private final List<String> unread;
  private boolean anyMemory;

  private GeometriesReader(List<String> unread) {
    this.unread = unread;
  }

  /** Adds to {@code unread} the keys that have no effect. */
  static List<KnownGeometries> read(Section nvidia, List<String> unread) {
    GeometriesReader reader = new GeometriesReader(unread);
    List<KnownGeometries> entries =
        nvidia.sections("knownMigGeometries").stream().map(reader::entry).toList();
    if (reader.anyMemory) {
      unread.add("memory in nvidia.knownMigGeometries (NVML gives it)");
    }
    return entries;
  }

  private KnownGeometries entry(Section entry) {
    List<String> models = new ArrayList<>();
    for (JsonNode model : entry.list("models")) {
      entry.require(
          model.isString() && !model.asString().isBlank(),
          "models",
          model,
          "part of a card's name");
      models.add(model.asString());
    }
    entry.require(!models.isEmpty(), "models");
    List<Section> allowed = entry.sections("allowedGeometries");
    entry.require(!allowed.isEmpty(), "allowedGeometries");
    if (allowed.size() > MOST_GEOMETRIES) {
      throw new IllegalArgumentException(
          "it allows more than " + MOST_GEOMETRIES + " geometries for " + models.getFirst());
    }
    unread.addAll(entry.unread());
    return new KnownGeometries(models, allowed.stream().map(this::geometry).toList());
  }

  private Map<String, Integer> geometry(Section geometry) {
    Map<String, Integer> counts = new TreeMap<>();
    var _ = geometry.text("group", "", "(?s).*", "a name");
    for (Section profile : geometry.sections("geometries")) {
      String name = profile.text("name", "", "[\\w.+-]{1,40}", "a profile's name, such as 1g.10gb");
      profile.require(!name.isEmpty(), "name");
      int count = profile.count("count", 0, Cut.MOST_SLICES);
      profile.require(count > 0, "count");
      counts.merge(name, count, Integer::sum);
      anyMemory |= profile.count("memory", 0, Integer.MAX_VALUE) > 0;
      unread.addAll(profile.unread());
    }
    geometry.require(!counts.isEmpty(), "geometries");
    unread.addAll(geometry.unread());
    return counts;
  }
}
