package io.merapi.controllers.admission;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.schema.Embedded;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Objects from YAML in flow style, as the API server would pass them on. */
final class Manifests {
  /** Stands for a sound pod template in any text. */
  private static final String TEMPLATE =
      "template: {spec: {containers: [{name: main, image: busybox}]}}";

  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private Manifests() {}

  static ObjectNode json(String fields) {
    return YAML.unmarshal("--- {" + fields.replace("TEMPLATE", TEMPLATE) + "}", ObjectNode.class);
  }

  static ObjectNode object(String name, String spec) {
    return json("metadata: {name: %s}, spec: {%s}".formatted(name, spec));
  }

  static Job job(String spec) {
    return Embedded.read(object("train", spec), Job.class);
  }

  /** Stands in for the plugins, and knows every one but {@code big}. */
  static Findings pluginRules(Job job) {
    return Findings.of(
        job.getSpec().plugins().containsKey("big")
            ? List.of(new Fault("spec.plugins", "unable to find job plugin: big"))
            : List.of());
  }

  static List<String> lines(List<Fault> faults) {
    return faults.stream().map(Fault::toString).toList();
  }
}
