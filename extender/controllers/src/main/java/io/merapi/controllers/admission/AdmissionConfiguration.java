package io.merapi.controllers.admission;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Toleration;
import io.merapi.kube.Failures;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Volcano's {@code volcano-admission.conf}. With any fault among its findings it is of no use. */
record AdmissionConfiguration(List<ResourceGroup> groups, Findings findings) {
  private static final String GROUP_ANNOTATION = "volcano.sh/resource-group";

  static AdmissionConfiguration parse(String text) {
    Findings findings = new Findings();
    Field top = map(yaml("", text, findings), findings, "resourceGroups");
    return new AdmissionConfiguration(
        list(top.at("resourceGroups"), findings).stream()
            .map(group -> group(group, findings))
            .toList(),
        findings);
  }

  private static ResourceGroup group(Field group, Findings findings) {
    map(
        group,
        findings,
        "resourceGroup",
        "object",
        "schedulerName",
        "labels",
        "affinity",
        "tolerations");
    Field object = map(group.at("object"), findings, "key", "value");
    Syntax.checkChoice(object.at("key"), findings, "namespace", "annotation");
    String key = object.at("key").text();
    String name = group.at("resourceGroup").text();
    Set<String> namespaces = new HashSet<>();
    List<Map.Entry<String, String>> annotations = new ArrayList<>();
    for (Field value : list(object.at("value"), findings)) {
      if (key.equals("namespace")) {
        Syntax.checkDnsLabel(value, findings);
        namespaces.add(value.text());
      } else {
        annotations.addAll(texts(embedded(value, findings), findings).entrySet());
      }
    }
    if (key.isEmpty() && !name.isEmpty()) {
      annotations.add(Map.entry(GROUP_ANNOTATION, name));
    }
    if (namespaces.isEmpty() && annotations.isEmpty()) {
      findings.fault(
          group.path(), "matches no pod: give object.value, or resourceGroup and no object");
    }
    Field scheduler = group.at("schedulerName");
    if (scheduler.value().isContainer()
        || !(scheduler.text().isEmpty() || Syntax.isSubdomain(scheduler.text()))) {
      findings.fault(scheduler.path(), "must be the name of a scheduler, such as volcano");
    }
    Syntax.checkLabels(group.at("labels"), findings);
    Field affinity = embedded(group.at("affinity"), findings);
    Shapes.check(affinity, Affinity.class, findings);
    return new ResourceGroup(
        namespaces,
        annotations,
        scheduler.text(),
        texts(group.at("labels"), findings),
        affinity.isPresent() ? affinity.value() : null,
        tolerations(group.at("tolerations"), findings));
  }

  private static List<Toleration> tolerations(Field listed, Findings findings) {
    List<Toleration> tolerations = new ArrayList<>();
    for (Field toleration : list(listed, findings)) {
      // Volcano reads the second spelling only.
      map(
          toleration,
          findings,
          "key",
          "operator",
          "value",
          "effect",
          "tolerationSeconds",
          "tolerationseconds");
      TemplateRules.checkToleration(toleration, findings);
      Field seconds =
          toleration.at(
              toleration.at("tolerationSeconds").isPresent()
                  ? "tolerationSeconds"
                  : "tolerationseconds");
      Shapes.check(seconds, Long.class, findings);
      Function<String, @Nullable String> text =
          name -> toleration.at(name).isPresent() ? toleration.at(name).text() : null;
      tolerations.add(
          new Toleration(
              text.apply("effect"),
              text.apply("key"),
              text.apply("operator"),
              seconds.isPresent() ? seconds.value().asLong(0) : null,
              text.apply("value")));
    }
    return tolerations;
  }

  /** Volcano wants a string that holds YAML or JSON here. The plain structure serves too. */
  private static Field embedded(Field field, Findings findings) {
    return field.value().isString() ? yaml(field.path(), field.text(), findings) : field;
  }

  private static Field yaml(String path, String text, Findings findings) {
    try {
      Object document =
          new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(text);
      return Field.of(path, JsonMapper.shared().valueToTree(document));
    } catch (YamlEngineException | JacksonException failure) {
      findings.fault(orTop(path), "is not YAML: " + Failures.describe(failure));
    } catch (StackOverflowError _) {
      findings.fault(orTop(path), "is nested too deeply");
    }
    return Field.of(path, null);
  }

  private static Map<String, String> texts(Field map, Findings findings) {
    Map<String, String> texts = new TreeMap<>();
    map.keys().forEach(key -> texts.put(key, map.entry(key).text()));
    if (map.isPresent()
        && (!map.value().isObject() || map.value().valueStream().anyMatch(JsonNode::isContainer))) {
      findings.fault(map.path(), "must be of the form \"KEY: VALUE\"");
    }
    return texts;
  }

  private static Field map(Field field, Findings findings, String... known) {
    if (field.isPresent() && !field.value().isObject()) {
      findings.fault(orTop(field.path()), "must be a map");
    }
    Shapes.warnOfUnknownFields(field, Set.of(known), findings);
    return field;
  }

  private static List<Field> list(Field field, Findings findings) {
    if (field.isPresent() && !field.value().isArray()) {
      findings.fault(field.path(), "must be a list");
    }
    return field.items();
  }

  private static String orTop(String path) {
    return path.isEmpty() ? "the text" : path;
  }
}
