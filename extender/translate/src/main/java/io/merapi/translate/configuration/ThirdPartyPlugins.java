package io.merapi.translate.configuration;

import io.merapi.engine.spec.Extension;
import io.merapi.translate.configuration.PolicyCatalog.Hook;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads the plugins that third parties provide. It goes last, so that none replaces one of ours.
 */
final class ThirdPartyPlugins {
  private ThirdPartyPlugins() {}

  static List<Extension> read(Reading reading, PolicyCatalog catalog) {
    catalog.troubles().forEach(reading::warn);
    List<Extension> extensions = new ArrayList<>();
    for (String name : reading.pluginNames()) {
      PolicyCatalog.Maker maker = catalog.makers().get(name);
      if (maker != null && reading.isTaken(name)) {
        reading.warn("policy %s is ignored, as a built-in plugin has its name".formatted(name));
      } else if (maker != null) {
        extensions.add(make(maker, reading.takePlugin(name).orElseThrow()));
      }
    }
    return List.copyOf(extensions);
  }

  private static Extension make(PolicyCatalog.Maker maker, Plugin plugin) {
    Set<Hook> hooks = EnumSet.allOf(Hook.class);
    hooks.removeIf(hook -> !plugin.switches().takeIsOn(hook.switchName()));
    Map<String, String> arguments = new HashMap<>();
    for (String key : plugin.arguments().left()) {
      Field argument = plugin.arguments().take(key).orElseThrow();
      if (argument.value() instanceof Map<?, ?> || argument.value() instanceof Iterable<?>) {
        throw argument.mustBe("text, a number, true or false");
      }
      arguments.put(key, String.valueOf(argument.value()));
    }
    try {
      return maker.make(Map.copyOf(arguments), hooks);
    } catch (IllegalArgumentException refusal) {
      throw new InvalidConfigurationException(
          "plugin %s: %s".formatted(plugin.name(), refusal.getMessage()));
    }
  }
}
