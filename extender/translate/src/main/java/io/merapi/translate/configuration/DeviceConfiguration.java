package io.merapi.translate.configuration;

import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.Resources;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/**
 * Reads what the scheduler needs of Volcano's {@code device-config.yaml}. The rest is the daemon's.
 */
public final class DeviceConfiguration {
  private DeviceConfiguration() {}

  /** Throws {@link InvalidConfigurationException} for a file that must not be used. */
  public static VgpuResources resourcesIn(String yaml) {
    Field nvidia = Field.parse(yaml.getBytes(StandardCharsets.UTF_8)).get("nvidia");
    VgpuResources usual = VgpuResources.DEFAULT;
    VgpuResources names =
        new VgpuResources(
            nameOf(nvidia.get("resourceCountName"), usual.number()),
            nameOf(nvidia.get("resourceMemoryName"), usual.memory()),
            nameOf(nvidia.get("resourceMemoryPercentageName"), usual.percentage()),
            nameOf(nvidia.get("resourceCoreName"), usual.cores()));
    if (Set.copyOf(names.all()).size() < names.all().size()) {
      throw new InvalidConfigurationException("it gives two resources the same name");
    }
    return names;
  }

  private static String nameOf(Field field, String usual) {
    if (field.isAbsent() || field.is("")) {
      return usual;
    }
    if (!Resources.isExtended(field.text())) {
      throw field.mustBe("a name with a domain, such as " + usual);
    }
    return field.text();
  }
}
