package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.Toleration;
import io.merapi.engine.spec.DeviceRule;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.NodeRules;
import io.merapi.translate.selector.CelSelector;
import io.merapi.translate.selector.Judgement;
import java.util.List;
import java.util.Map;

/** The devices that one request may have, and what each would cost. */
record RequestRule(
    String deviceClass,
    List<CelSelector> selectors,
    List<Toleration> tolerations,
    Map<String, Long> capacity)
    implements DeviceRule {
  static Judgement judge(List<CelSelector> selectors, DeviceSpec device) {
    for (CelSelector selector : selectors) {
      Judgement judgement = selector.judge(device);
      if (judgement != Judgement.Answer.MATCH) {
        return judgement;
      }
    }
    return Judgement.Answer.MATCH;
  }

  @Override
  public boolean allows(DeviceSpec device) {
    return judge(selectors, device) == Judgement.Answer.MATCH
        && device.taints().stream().allMatch(taint -> NodeRules.tolerate(tolerations, taint));
  }

  @Override
  public Resources chargeFor(DeviceSpec device) {
    return Charges.of(
        deviceClass, 1, device.shareable() ? Capacities.portionsOf(device, capacity) : capacity);
  }
}
