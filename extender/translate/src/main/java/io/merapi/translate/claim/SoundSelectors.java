package io.merapi.translate.claim;

import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.translate.selector.CelSelector;
import io.merapi.translate.selector.Judgement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * kube-scheduler gives up on a node at the first device for which a selector fails. This keeps a
 * pod off the nodes where that comes before any device that matches, and says why.
 */
record SoundSelectors(String claim, List<CelSelector> selectors) implements NodeRule {
  @Override
  public @Nullable String objection(NodeSpec node) {
    for (DeviceSpec device : node.devices().devices()) {
      Judgement judgement = RequestRule.judge(selectors, device);
      if (judgement instanceof Judgement.Failure(String cause)) {
        return "devices on which a selector for its claim %s fails (%s)".formatted(claim, cause);
      }
      if (judgement == Judgement.Answer.MATCH) {
        break;
      }
    }
    return null;
  }
}
