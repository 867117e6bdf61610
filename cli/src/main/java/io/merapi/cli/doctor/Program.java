package io.merapi.cli.doctor;

import io.merapi.cli.document.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A Deployment or a DaemonSet, as far as it tells what runs and with which flags. */
record Program(JsonNode object) {
  /** The {@code schedulerName}s that these serve. Without any, the usual one. */
  static List<String> schedulerNames(List<Program> schedulers) {
    List<String> names =
        schedulers.stream()
            .flatMap(scheduler -> scheduler.flag("--scheduler-name").stream())
            .distinct()
            .toList();
    return names.isEmpty() ? List.of("volcano") : names;
  }

  String title() {
    return Cluster.title(object);
  }

  boolean hasPods() {
    return Json.number(object, "spec", "replicas") > 0
        || Json.number(object, "status", "replicas") > 0
        || Json.number(object, "status", "currentNumberScheduled") > 0;
  }

  /** Whether the last part of an image's name is this, from whichever registry. */
  boolean runs(String image) {
    return containers()
        .map(container -> Json.text(container, "image").replaceAll(".*/|[:@][^/]*$", ""))
        .anyMatch(image::equals);
  }

  Optional<String> imageOf(String container) {
    return containers()
        .filter(each -> Json.text(each, "name").equals(container))
        .map(each -> Json.text(each, "image"))
        .findFirst();
  }

  /** Each value that the flag is given, in the form that both charts use. */
  List<String> flag(String name) {
    return containers()
        .flatMap(container -> Json.list(container, "args").stream())
        .map(argument -> Json.text(argument))
        .filter(argument -> argument.startsWith(name + "="))
        .map(argument -> argument.substring(name.length() + 1))
        .toList();
  }

  List<String> mountedConfigMaps() {
    return Json.list(object, "spec", "template", "spec", "volumes").stream()
        .map(volume -> Json.text(volume, "configMap", "name"))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  private Stream<JsonNode> containers() {
    return Json.list(object, "spec", "template", "spec", "containers").stream();
  }
}
