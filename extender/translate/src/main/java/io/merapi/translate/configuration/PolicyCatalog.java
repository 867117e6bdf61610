package io.merapi.translate.configuration;

import io.merapi.engine.spec.Extension;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The third parties' policies that a configuration can turn on.
 *
 * @param makers by plugin name
 * @param troubles why others could not be loaded
 */
public record PolicyCatalog(Map<String, Maker> makers, List<String> troubles) {
  public static final PolicyCatalog EMPTY = new PolicyCatalog(Map.of(), List.of());

  /** What a policy can have a say in, with Volcano's switch for it. */
  public enum Hook {
    FILTER("enablePredicate"),
    SCORE("enableNodeOrder"),
    RANK("enableJobOrder"),
    ADMIT("enableJobEnqueued"),
    SPARE("enabledVictim");

    private final String switchName;

    Hook(String switchName) {
      this.switchName = switchName;
    }

    String switchName() {
      return switchName;
    }
  }

  /** Makes one policy. */
  public interface Maker {
    /** Throws {@link IllegalArgumentException}, and nothing else, if it cannot. */
    Extension make(Map<String, String> arguments, Set<Hook> turnedOn);
  }
}
