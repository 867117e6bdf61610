package io.merapi.controllers.admission;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Durations;
import io.merapi.api.Quantities;
import io.merapi.api.batch.Job;
import io.merapi.kube.Serialization;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds the changes that an update of a job may not make. It compares meanings, because a typed
 * client writes back empty fields and quantities in its own way.
 */
final class JobChanges {
  private static final KubernetesSerialization JSON = Serialization.shared();
  private static final String FIXED =
      "job updates may not change fields other than `minAvailable`, `tasks[*].replicas`, `tasks[*].minAvailable` and `priorityClassName`";

  private static final Pattern FREE =
      Pattern.compile(
          "spec\\.(minAvailable|priorityClassName|tasks\\[\\d+]\\.(replicas|minAvailable))");
  private static final Pattern CLAIM_NAME =
      Pattern.compile("spec\\.volumes\\[\\d+]\\.volumeClaimName");
  private static final Pattern QUANTITY =
      Pattern.compile(".*\\.((requests|limits|overhead)\\..+|sizeLimit|divisor)");
  private static final Pattern DURATION = Pattern.compile(".*\\.(timeout|runningEstimate)");

  /** Those of a template's fields that Go leaves out when they are false or zero. */
  private static final Pattern ZERO_WHEN_ABSENT =
      Pattern.compile(
          ".*\\.(host(Network|PID|IPC|Port)|stdin(Once)?|tty|readOnly|(initialDelay|timeout|period)Seconds|(success|failure)Threshold)");

  private final Findings findings = new Findings();

  private JobChanges() {}

  /** Both jobs have their defaults. */
  static Findings check(Job before, Job after) {
    JobChanges changes = new JobChanges();
    if (before.getSpec().tasks().size() != after.getSpec().tasks().size()) {
      changes.findings.fault("spec.tasks", "job updates may not add or remove tasks");
    }
    if (!before.getSpec().plugins().keySet().equals(after.getSpec().plugins().keySet())) {
      changes.findings.fault("spec.plugins", FIXED);
    }
    changes.compare(spec(before), spec(after));
    return changes.findings;
  }

  private static Field spec(Job job) {
    return Field.of("spec", JSON.convertValue(job.getSpec(), JsonNode.class));
  }

  private void compare(Field before, Field after) {
    String path = after.path();
    if (before.value().equals(after.value()) || FREE.matcher(path).matches()) {
      return;
    }
    if (before.items().size() != after.items().size()) {
      if (!path.equals("spec.tasks")) {
        findings.fault(path, FIXED);
      }
      return;
    }
    IntStream.range(0, after.items().size())
        .forEach(index -> compare(before.item(index), after.item(index)));
    Stream.concat(before.keys().stream(), after.keys().stream())
        .distinct()
        .forEach(key -> compare(before.at(key), after.at(key)));
    // The controller names the claim that it creates, once.
    boolean namesClaim = CLAIM_NAME.matcher(path).matches() && before.text().isEmpty();
    if (!namesClaim && !meaning(before).equals(meaning(after))) {
      findings.fault(path, FIXED);
    }
  }

  private static String meaning(Field field) {
    String text = field.text();
    try {
      if (QUANTITY.matcher(field.path()).matches()) {
        return Quantities.amount(ResourceRules.CPU, text) + " " + Quantities.amount("memory", text);
      }
      if (DURATION.matcher(field.path()).matches()) {
        return Durations.parse(text).toString();
      }
    } catch (IllegalArgumentException _) {
      return text;
    }
    return ZERO_WHEN_ABSENT.matcher(field.path()).matches() && List.of("false", "0").contains(text)
        ? ""
        : text;
  }
}
