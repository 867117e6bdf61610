package io.merapi.gpu.plugin.offer;

import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.node.Need;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What one of the plugins adds to a survey.
 *
 * @param exclusion why it does not offer a card, if so
 * @param annotations for the Node
 */
public record Terms(
    Map<Need, String> problems,
    Function<Gpu, Optional<String>> exclusion,
    List<String> notices,
    Map<String, String> annotations) {
  public Terms withProblem(Need need, String problem) {
    Map<Need, String> more = new TreeMap<>(problems);
    more.put(need, problem);
    return new Terms(more, exclusion, notices, annotations);
  }
}
