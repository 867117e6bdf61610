package io.merapi.mig;

import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Layout;
import io.merapi.gpu.plugin.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts {@code knownMigGeometries} into a card's own names for its profiles. */
final class Geometries {
  private static final Pattern NAME = Pattern.compile("(\\d+g\\.)(\\d{1,4})(gb.*)");

  private Geometries() {}

  /** Each as counts by the profile's name. Empty means any geometry. */
  static List<Map<String, Integer>> of(Gpu card, Layout layout, Settings settings) {
    return settings.geometriesOf(card).stream()
        .map(counts ->
            counts.entrySet().stream()
                .collect(
                    Collectors.toMap(
                        count -> ownName(count.getKey(), layout),
                        Map.Entry::getValue,
                        Integer::sum)))
        .toList();
  }

  /** Tools round the gigabytes differently: Volcano's own list calls a 7g.80gb a 7g.79gb. */
  private static String ownName(String name, Layout layout) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return name;
    }
    int gigabytes = Integer.parseInt(parts.group(2));
    return IntStream.of(gigabytes, gigabytes + 1, gigabytes - 1)
        .mapToObj(rounded -> parts.group(1) + rounded + parts.group(3))
        .filter(spelling -> layout.profile(spelling).isPresent())
        .findFirst()
        .orElse(name);
  }
}
