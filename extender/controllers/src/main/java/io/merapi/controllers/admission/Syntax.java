package io.merapi.controllers.admission;

import java.util.List;
import java.util.regex.Pattern;

/** The forms that Kubernetes gives to names and labels. */
final class Syntax {
  static final int LONGEST_LABEL = 63;
  private static final int LONGEST_SUBDOMAIN = 253;

  private static final String WORD = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final Pattern DNS_LABEL = Pattern.compile(WORD);
  private static final Pattern SUBDOMAIN = Pattern.compile(WORD + "(\\." + WORD + ")*");
  private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9]([-\\w.]*[A-Za-z0-9])?");

  private Syntax() {}

  static boolean isSubdomain(String text) {
    return text.length() <= LONGEST_SUBDOMAIN && SUBDOMAIN.matcher(text).matches();
  }

  static void checkDnsLabel(Field name, Findings findings) {
    if (name.text().isEmpty()) {
      findings.fault(name.path(), "is required");
    } else if (name.text().length() > LONGEST_LABEL || !DNS_LABEL.matcher(name.text()).matches()) {
      findings.fault(
          name.path(),
          "\"%s\" must be at most 63 lower-case letters, digits and inner hyphens"
              .formatted(name.text()));
    }
  }

  static void checkLabels(Field labels, Findings findings) {
    for (String key : labels.keys()) {
      Field label = labels.entry(key);
      int slash = key.indexOf('/');
      if (!isLabel(key.substring(slash + 1))
          || (slash >= 0 && !isSubdomain(key.substring(0, slash)))) {
        findings.fault(label.path(), "the key must be a name such as tier or example.com/tier");
      }
      if (!label.text().isEmpty() && !isLabel(label.text())) {
        findings.fault(
            label.path(),
            "\"%s\" must be at most 63 letters, digits and inner '-', '_' or '.'"
                .formatted(label.text()));
      }
    }
  }

  /** An empty field stands for its default. */
  static void checkChoice(Field field, Findings findings, String... choices) {
    if (!field.text().isEmpty() && !List.of(choices).contains(field.text())) {
      findings.fault(
          field.path(),
          "\"%s\" must be one of %s".formatted(field.text(), String.join(", ", choices)));
    }
  }

  private static boolean isLabel(String text) {
    return text.length() <= LONGEST_LABEL && LABEL.matcher(text).matches();
  }
}
