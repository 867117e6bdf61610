package io.merapi.engine.world;

import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads the short forms in which tests give amounts and labels. */
public final class Shorthand {
  public static final String GPU = "nvidia.com/gpu";
  public static final String HOST = "host";

  private Shorthand() {}

  /** Such as {@code cpu=4,gpu=8}, in whole units. */
  public static Resources resources(String text) {
    Map<String, Long> amounts = new HashMap<>();
    labels(text)
        .forEach((name, amount) ->
            amounts.put(
                name.equals("gpu") ? GPU : name,
                Long.parseLong(amount) * (name.equals(Resources.CPU) ? 1000 : 1)));
    return new Resources(amounts);
  }

  /** Such as {@code zone=east,disk=fast}. */
  public static Map<String, String> labels(String text) {
    return Arrays.stream(text.split(","))
        .filter(pair -> !pair.isEmpty())
        .map(pair -> pair.split("="))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  /** A node that also has its name as the label {@link #HOST}. */
  public static NodeSpec node(String name, String size, String labels) {
    return new NodeSpec(name, labels(HOST + "=" + name + "," + labels), List.of(), resources(size));
  }
}
