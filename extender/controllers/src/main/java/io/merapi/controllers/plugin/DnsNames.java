package io.merapi.controllers.plugin;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The forms of name that mean nothing to a shell, a host file or ssh's configuration. */
final class DnsNames {
  static final String LABEL_RULE = "at most 63 lower-case letters, digits and inner hyphens";
  static final String SUBDOMAIN_RULE =
      "at most 253 lower-case letters, digits, inner hyphens and dots";

  private static final Pattern LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  private static final Pattern SUBDOMAIN = Pattern.compile("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?");

  private DnsNames() {}

  static boolean isLabel(@Nullable String name) {
    return name != null && LABEL.matcher(name).matches();
  }

  static boolean isSubdomain(@Nullable String name) {
    return name != null && SUBDOMAIN.matcher(name).matches();
  }
}
