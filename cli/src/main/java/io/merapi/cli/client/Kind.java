package io.merapi.cli.client;

import io.merapi.cli.document.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The kinds of object that the commands use. */
public enum Kind {
  JOB("batch.volcano.sh/v1alpha1", "Job"),
  JOB_FLOW("flow.volcano.sh/v1alpha1", "JobFlow"),
  JOB_TEMPLATE("flow.volcano.sh/v1alpha1", "JobTemplate"),
  QUEUE("scheduling.volcano.sh/v1beta1", "Queue"),
  COMMAND("bus.volcano.sh/v1alpha1", "Command"),
  POD("v1", "Pod"),
  EVENT("v1", "Event");

  private final String apiVersion;
  private final String title;

  Kind(String apiVersion, String title) {
    this.apiVersion = apiVersion;
    this.title = title;
  }

  public String apiVersion() {
    return apiVersion;
  }

  /** As in an object's {@code kind}. */
  public String title() {
    return title;
  }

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
    return new Location(this, root(), Map.of()).below(singular() + "s");
  }

  public Location in(String namespace) {
    return new Location(this, root(), Map.of())
        .below("namespaces")
        .below(namespace)
        .below(singular() + "s");
  }

  boolean isCustom() {
    return apiVersion.contains("/");
  }

  String definition() {
    return singular() + "s" + dottedGroup();
  }

  private String dottedGroup() {
    return isCustom() ? "." + apiVersion.substring(0, apiVersion.indexOf('/')) : "";
  }

  private List<String> root() {
    return List.of(((isCustom() ? "apis/" : "api/") + apiVersion).split("/"));
  }
}
