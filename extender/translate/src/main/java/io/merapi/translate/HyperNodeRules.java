package io.merapi.translate;

import io.merapi.api.Fault;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Why admission refuses a HyperNode. Its patterns are compiled just as they would be for use. */
public final class HyperNodeRules {
  private HyperNodeRules() {}

  public static List<Fault> faults(HyperNode hyperNode) {
    List<HyperNodeSpec.Member> members = hyperNode.getSpec().members();
    if (members.isEmpty()) {
      return List.of(new Fault("spec.members", "member must have at least one member"));
    }
    List<Fault> faults = new ArrayList<>();
    NamePatterns patterns = new NamePatterns();
    for (int index = 0; index < members.size(); index++) {
      try {
        Optional.ofNullable(members.get(index).selector())
            .map(HyperNodeSpec.Selector::regexMatch)
            .map(HyperNodeSpec.RegexMatch::pattern)
            .ifPresent(patterns::compile);
      } catch (IllegalArgumentException failure) {
        faults.add(
            new Fault(
                "spec.members[%d].selector.regexMatch.pattern".formatted(index),
                "member regexMatch pattern is invalid: " + failure.getMessage()));
      }
    }
    return faults;
  }
}
