package io.merapi.cli.doctor;

import io.merapi.cli.document.Json;
import java.util.List;
import java.util.regex.Pattern;

/** What Volcano's other ConfigMaps turn on, which is lost unless Merapi's chart is given it too. */
record CarryOverCheck(Cluster cluster, Volcano volcano) {
  private record Setting(String suffix, String key, String line, String message, String remedy) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting(
              "-admission-configmap",
              "volcano-admission.conf",
              "resourceGroup:",
              "Volcano's admission has resource groups. Merapi applies them, even if Volcano's"
                  + " /pods/mutate is off",
              "Give the chart that text as admission.conf, if you want them."),
          new Setting(
              "-controller-configmap",
              "volcano-controller.conf",
              "enabled: *true",
              "Volcano discovers the topology, which Merapi does only with discovery.enabled",
              "Give the chart that text as discovery.conf; docs/discovery.md has what differs."));

  void run(Findings findings) {
    for (Program scheduler : volcano.schedulers()) {
      String release = Json.name(scheduler.object()).replaceFirst("-scheduler$", "");
      SETTINGS.forEach(
          setting -> check(Json.namespace(scheduler.object()), release, setting, findings));
    }
  }

  private void check(String namespace, String release, Setting setting, Findings findings) {
    Pattern outsideAComment = Pattern.compile("(?m)^[^#\\n]*" + setting.line());
    cluster
        .find(Cluster.CONFIG_MAP.in(namespace).below(release + setting.suffix()))
        .filter(configMap ->
            outsideAComment.matcher(Json.text(configMap, "data", setting.key())).find())
        .ifPresent(configMap ->
            findings.warn(setting.message(), setting.remedy(), Cluster.title(configMap)));
  }
}
