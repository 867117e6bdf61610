package io.merapi.controllers.admission;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.merapi.api.PodRequests;
import io.merapi.api.Quantities;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.schema.Embedded;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The common faults of a pod template. The API server has the last word when the pods are created,
 * so a rule belongs here only if no Kubernetes release lets a pod break it.
 */
final class TemplateRules {
  private static final int HIGHEST_PORT = 65_535;

  private final Field spec;
  private final Findings findings = new Findings();
  private final Set<String> volumes = new HashSet<>();

  private TemplateRules(Field spec) {
    this.spec = spec;
  }

  static Findings check(String taskPath, TaskSpec task) {
    Field template = Field.of(taskPath + ".template", task.template());
    TemplateRules rules = new TemplateRules(template.at("spec"));
    Findings findings = rules.findings;
    Shapes.check(template, PodTemplateSpec.class, findings);
    Syntax.checkLabels(template.at("metadata").at("labels"), findings);
    rules.checkSpec();
    if (task.topologyPolicy() != null && task.topologyPolicy() != TaskSpec.NumaPolicy.NONE) {
      rules.containers().forEach(rules::checkWholeCpus);
    }
    if (findings.faults().isEmpty()) {
      try {
        rules.checkRequestsOfWholePod(task.podTemplate().getSpec());
      } catch (Embedded.Unreadable failure) {
        findings.fault(template.path() + failure.path(), "has a value of the wrong type");
      }
    }
    return findings;
  }

  private void checkSpec() {
    Syntax.checkChoice(spec.at("restartPolicy"), findings, "Always", "OnFailure", "Never");
    Syntax.checkChoice(
        spec.at("dnsPolicy"),
        findings,
        "ClusterFirst",
        "ClusterFirstWithHostNet",
        "Default",
        "None");
    Syntax.checkLabels(spec.at("nodeSelector"), findings);
    Stream.of(spec.at("hostname"), spec.at("subdomain"))
        .filter(name -> !name.text().isEmpty())
        .forEach(name -> Syntax.checkDnsLabel(name, findings));
    spec.at("tolerations").items().forEach(toleration -> checkToleration(toleration, findings));
    spec.at("volumes").items().forEach(volume -> checkName(volume, volumes));
    ResourceRules.check(spec.at("resources"), findings);
    if (spec.at("containers").value().isEmpty()) {
      findings.fault(spec.at("containers").path(), "a pod needs at least one container");
    }
    Set<String> names = new HashSet<>();
    for (Field container : containers()) {
      checkName(container, names);
      checkContainer(container);
    }
  }

  static void checkToleration(Field toleration, Findings findings) {
    Syntax.checkChoice(
        toleration.at("effect"), findings, "NoSchedule", "PreferNoSchedule", "NoExecute");
    Syntax.checkChoice(toleration.at("operator"), findings, "Equal", "Exists", "Lt", "Gt");
    boolean exists = toleration.at("operator").text().equals("Exists");
    if (exists && !toleration.at("value").text().isEmpty()) {
      findings.fault(toleration.at("value").path(), "must be empty when the operator is Exists");
    } else if (!exists && toleration.at("key").text().isEmpty()) {
      findings.fault(toleration.at("operator").path(), "must be Exists when the key is empty");
    }
  }

  private List<Field> containers() {
    return Stream.of("containers", "initContainers")
        .flatMap(list -> spec.at(list).items().stream())
        .filter(container -> container.value().isObject())
        .toList();
  }

  private void checkContainer(Field container) {
    require(container.at("image"));
    Syntax.checkChoice(
        container.at("imagePullPolicy"), findings, "Always", "IfNotPresent", "Never");
    ResourceRules.check(container.at("resources"), findings);
    for (Field port : container.at("ports").items()) {
      Field number = port.at("containerPort");
      if (number.value().asInt(0) < 1 || number.value().asInt(0) > HIGHEST_PORT) {
        findings.fault(number.path(), "must be from 1 to 65535");
      }
      Syntax.checkChoice(port.at("protocol"), findings, "TCP", "UDP", "SCTP");
    }
    for (Field variable : container.at("env").items()) {
      require(variable.at("name"));
      if (!variable.at("value").text().isEmpty() && variable.at("valueFrom").isPresent()) {
        findings.fault(variable.path(), "may have value or valueFrom, but not both");
      }
    }
    Set<String> mountPaths = new HashSet<>();
    for (Field mount : container.at("volumeMounts").items()) {
      Field name = mount.at("name");
      if (!volumes.contains(name.text())) {
        findings.fault(name.path(), "the template has no volume \"%s\"".formatted(name.text()));
      }
      require(mount.at("mountPath"));
      requireUnique(mount.at("mountPath"), mountPaths);
    }
  }

  /** The kubelet aligns only the CPUs that it gives to one container alone. */
  private void checkWholeCpus(Field container) {
    Field requested = container.at("resources").at("requests").entry(ResourceRules.CPU);
    Field cpu =
        requested.isPresent()
            ? requested
            : container.at("resources").at("limits").entry(ResourceRules.CPU);
    long amount =
        ResourceRules.amount(cpu.path(), ResourceRules.CPU, cpu.text(), new Findings()).orElse(0L);
    if (amount == 0 || amount % ResourceRules.ONE_CPU != 0) {
      findings.fault(
          requested.path(),
          "the cpu request isn't an integer, which the task's topologyPolicy needs");
    }
  }

  private void checkRequestsOfWholePod(PodSpec typed) {
    Field requests = spec.at("resources").at("requests");
    for (String resource : requests.keys()) {
      Field request = requests.entry(resource);
      long needed = containersRequests(typed).getOrDefault(resource, 0L);
      if (request.isPresent() && Quantities.amount(resource, request.text().strip()) < needed) {
        findings.fault(
            request.path(),
            "must be greater than or equal to aggregate container requests of "
                + Quantities.format(resource, needed));
      }
    }
  }

  private static Map<String, Long> containersRequests(PodSpec typed) {
    Pod pod = new Pod();
    pod.setSpec(new PodSpec());
    pod.getSpec().setContainers(typed.getContainers());
    pod.getSpec().setInitContainers(typed.getInitContainers());
    return PodRequests.of(pod);
  }

  private void checkName(Field named, Set<String> taken) {
    Syntax.checkDnsLabel(named.at("name"), findings);
    requireUnique(named.at("name"), taken);
  }

  private void require(Field field) {
    if (field.text().isEmpty() && !field.value().isContainer()) {
      findings.fault(field.path(), "is required");
    }
  }

  private void requireUnique(Field field, Set<String> taken) {
    if (!field.text().isEmpty() && !taken.add(field.text())) {
      findings.fault(field.path(), "\"%s\" is used twice".formatted(field.text()));
    }
  }
}
