package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy.Feature;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A configuration that is being read. Each reader takes the plugins and keys that it knows, so
 * whatever is left at the end is unsupported, and nothing can be passed over in silence.
 */
final class Reading {
  private final Field document;
  private final Set<String> takenKeys = new HashSet<>();
  private final Map<String, Plugin> plugins = new LinkedHashMap<>();
  private final Set<String> takenPlugins = new HashSet<>();
  private final Set<Feature> features = EnumSet.noneOf(Feature.class);
  private final Set<String> warnings = new LinkedHashSet<>();

  Reading(Field document) {
    this.document = document;
    List<Field> tiers = takeKey("tiers").items();
    for (int tier = 0; tier < tiers.size(); tier++) {
      for (Field entry : tiers.get(tier).get("plugins").items()) {
        Plugin plugin = Plugin.of(entry, tier);
        if (plugins.put(plugin.name(), plugin) != null) {
          warn("plugin %s is listed twice, and only the last counts".formatted(plugin.name()));
        }
      }
      warnOfKeysBeyond(tiers.get(tier), Set.of("plugins"));
    }
  }

  /** A top-level key, which may be absent. */
  Field takeKey(String key) {
    takenKeys.add(key);
    return document.get(key);
  }

  /** The top-level keys that no reader has taken so far. */
  List<Field> keysLeft() {
    return document.keysBeyond(takenKeys);
  }

  Optional<Plugin> takePlugin(String name) {
    takenPlugins.add(name);
    return Optional.ofNullable(plugins.get(name));
  }

  /** Whether a reader has asked for a plugin of this name. */
  boolean isTaken(String name) {
    return takenPlugins.contains(name);
  }

  /** In the order of the file. */
  List<String> pluginNames() {
    return List.copyOf(plugins.keySet());
  }

  void set(Feature feature, boolean isOn) {
    if (isOn) {
      features.add(feature);
    } else {
      features.remove(feature);
    }
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  Set<Feature> features() {
    return Set.copyOf(features);
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  /** For a value that Volcano replaces with its default if it makes no sense. */
  <T> T valueOr(Optional<Field> field, Function<Field, T> reader, T usual) {
    try {
      return field.map(reader).orElse(usual);
    } catch (InvalidConfigurationException failure) {
      warn(failure.getMessage() + ", so its default holds");
      return usual;
    }
  }

  void warnOfKeysBeyond(Field mapping, Set<String> known) {
    mapping.keysBeyond(known).forEach(key -> warn("%s is not supported".formatted(key.path())));
  }

  /** All the warnings, with one for each thing that no reader took. */
  List<String> finish() {
    for (Plugin plugin : plugins.values()) {
      if (takenPlugins.contains(plugin.name())) {
        warnOfWhatIsLeft(plugin);
      } else {
        warn("plugin %s is not supported".formatted(plugin.name()));
      }
    }
    warnOfKeysBeyond(document, takenKeys);
    return List.copyOf(warnings);
  }

  private void warnOfWhatIsLeft(Plugin plugin) {
    Switches.takeThoseThatHoldAnyway(plugin);
    for (String key : plugin.switches().left()) {
      warn("%s of plugin %s is not supported".formatted(key, plugin.name()));
    }
    for (String key : plugin.arguments().left()) {
      warn("argument %s of plugin %s is not supported".formatted(key, plugin.name()));
    }
  }
}
