package io.merapi.cli.client;

import io.merapi.cli.document.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kind of object.
 *
 * @param title as in an object's {@code kind}
 */
public record Kind(String apiVersion, String title) {
  public static final Kind JOB = new Kind("batch.volcano.sh/v1alpha1", "Job");
  public static final Kind JOB_FLOW = new Kind("flow.volcano.sh/v1alpha1", "JobFlow");
  public static final Kind JOB_TEMPLATE = new Kind("flow.volcano.sh/v1alpha1", "JobTemplate");
  public static final Kind QUEUE = new Kind("scheduling.volcano.sh/v1beta1", "Queue");
  public static final Kind COMMAND = new Kind("bus.volcano.sh/v1alpha1", "Command");
  public static final Kind POD = new Kind("v1", "Pod");
  public static final Kind EVENT = new Kind("v1", "Event");

  public String singular() {
    return title.toLowerCase(Locale.ROOT);
  }

  /** Such as {@code job.batch.volcano.sh}, which kubectl takes before a slash and a name. */
  public String qualified() {
    return singular() + dottedGroup();
  }

  /** An object with nothing but its kind. */
  public ObjectNode blank() {
    return Json.object().put("apiVersion", apiVersion).put("kind", title);
  }

  /** All of this kind, in any namespace or none. */
  public Location everywhere() {
    return new Location(this, root(), Map.of()).below(plural());
  }

  public Location in(String namespace) {
    return new Location(this, root(), Map.of())
        .below("namespaces")
        .below(namespace)
        .below(plural());
  }

  boolean isCustom() {
    return apiVersion.contains(".volcano.sh/") || apiVersion.startsWith("merapi.io/");
  }

  /** The name of its CRD. */
  public String definition() {
    return plural() + dottedGroup();
  }

  private String plural() {
    return singular().replaceFirst("(s|ch)$", "$1e").replaceFirst("y$", "ie") + "s";
  }

  private boolean hasGroup() {
    return apiVersion.contains("/");
  }

  private String dottedGroup() {
    return hasGroup() ? "." + apiVersion.substring(0, apiVersion.indexOf('/')) : "";
  }

  private List<String> root() {
    return List.of(((hasGroup() ? "apis/" : "api/") + apiVersion).split("/"));
  }
}
