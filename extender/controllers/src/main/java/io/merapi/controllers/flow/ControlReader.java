package io.merapi.controllers.flow;

import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads a flow's branches and loops from its annotations, and tells of every fault in them. */
final class ControlReader {
  private static final int MOST_ROUNDS = 100;
  private static final List<String> TESTS = List.of("outcome", "failedAbove", "failedAtMost");
  private static final Pattern PERCENTAGE = Pattern.compile("(100|\\d{1,2}(?:\\.\\d{1,9})?) ?%");
  private static final YAMLMapper YAML =
      YAMLMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private final JobFlow flow;
  private final Set<String> known;
  private final Consumer<Fault> faults;

  /** A value, which may be missing, and where it lies. */
  private record Place(JsonNode value, String path) {
    Place at(String key) {
      return new Place(value.path(key), path + "." + key);
    }

    boolean given() {
      return !value.isMissingNode();
    }
  }

  ControlReader(JobFlow flow, Set<String> stepNames, Consumer<Fault> faults) {
    this.flow = flow;
    this.known = stepNames;
    this.faults = faults;
  }

  static String pathOf(String annotation) {
    return "metadata.annotations[" + annotation + "]";
  }

  List<Branch> branches() {
    return entries(FlowNames.BRANCHES).stream()
        .map(entry ->
            entry.at("switch").given() || entry.at("cases").given()
                ? readSwitch(entry)
                : readIf(entry))
        .toList();
  }

  List<Loop> loops() {
    Set<String> taken = new HashSet<>();
    return entries(FlowNames.LOOPS).stream().map(entry -> readLoop(entry, taken)).toList();
  }

  private List<Place> entries(String annotation) {
    String path = pathOf(annotation);
    try {
      JsonNode document = YAML.readTree(Metadata.annotation(flow, annotation).orElse(""));
      return document.isMissingNode() || document.isNull()
          ? List.of()
          : items(new Place(document, path));
    } catch (JacksonException failure) {
      faults.accept(
          new Fault(
              path,
              "is not YAML: " + failure.getOriginalMessage().strip().replaceAll("\\s+", " ")));
      return List.of();
    }
  }

  private Branch readIf(Place entry) {
    if (!isMapOf(entry, List.of("if", "then", "else"))) {
      return new Branch("", List.of());
    }
    Loop.Goal test = readTest(entry.at("if"));
    return withLastArm(
        test.step(),
        List.of(new Branch.Arm(test.criterion(), steps(entry.at("then")))),
        entry.at("else"));
  }

  private Branch readSwitch(Place entry) {
    var _ = isMapOf(entry, List.of("switch", "cases", "default"));
    String subject = step(entry.at("switch"));
    List<Branch.Arm> arms =
        items(entry.at("cases")).stream()
            .filter(each -> isMapOf(each, testsAnd("run")))
            .map(each -> new Branch.Arm(criterion(each), steps(each.at("run"))))
            .toList();
    return withLastArm(subject, arms, entry.at("default"));
  }

  private Branch withLastArm(String subject, List<Branch.Arm> arms, Place last) {
    List<Branch.Arm> all = new ArrayList<>(arms);
    if (last.given()) {
      all.add(new Branch.Arm(Criterion.ALWAYS, steps(last)));
    }
    return new Branch(subject, all);
  }

  private Loop readLoop(Place entry, Set<String> taken) {
    if (!isMapOf(entry, List.of("steps", "maxRounds", "until"))) {
      return new Loop(List.of(), 1, null);
    }
    List<String> steps = new ArrayList<>();
    for (String step : steps(entry.at("steps"))) {
      if (taken.add(step)) {
        steps.add(step);
      } else {
        refuse(entry.at("steps"), step + " is in a loop already, and loops cannot be nested");
      }
    }
    if (entry.at("steps").value().isArray() && entry.at("steps").value().isEmpty()) {
      refuse(entry.at("steps"), "must name at least one step");
    }
    JsonNode rounds = entry.at("maxRounds").value();
    boolean bounded = rounds.isInt() && rounds.intValue() >= 1 && rounds.intValue() <= MOST_ROUNDS;
    if (!bounded) {
      refuse(entry.at("maxRounds"), "must be a number from 1 to " + MOST_ROUNDS);
    }
    Loop.Goal until = entry.at("until").given() ? readTest(entry.at("until")) : null;
    if (until != null && known.contains(until.step()) && !steps.contains(until.step())) {
      refuse(entry.at("until").at("step"), until.step() + " is not one of the loop's steps");
    }
    return new Loop(steps, bounded ? rounds.intValue() : 1, until);
  }

  private Loop.Goal readTest(Place test) {
    return isMapOf(test, testsAnd("step"))
        ? new Loop.Goal(step(test.at("step")), criterion(test))
        : new Loop.Goal("", Criterion.ALWAYS);
  }

  private Criterion criterion(Place test) {
    if (TESTS.stream().noneMatch(key -> test.at(key).given())) {
      refuse(test, "must have at least one of " + String.join(", ", TESTS));
    }
    Set<JobPhase> phases = new HashSet<>();
    Place outcome = test.at("outcome");
    if (outcome.given()) {
      // An empty list would match everything, so it is refused as a name would be.
      for (Place each : outcome.value().isEmpty() ? List.of(outcome) : oneOrMore(outcome)) {
        Outcome.phaseNamed(each.value().asString(""))
            .ifPresentOrElse(phases::add, () -> refuse(each, "must be one of " + Outcome.PHASES));
      }
    }
    BigDecimal above = percentage(test.at("failedAbove"));
    BigDecimal atMost = percentage(test.at("failedAtMost"));
    if (above != null && atMost != null && above.compareTo(atMost) >= 0) {
      refuse(test, "can never hold, as failedAbove is not below failedAtMost");
    }
    return new Criterion(phases, above, atMost);
  }

  private @Nullable BigDecimal percentage(Place place) {
    Matcher number = PERCENTAGE.matcher(place.value().asString(""));
    if (number.matches()) {
      return new BigDecimal(number.group(1));
    }
    if (place.given()) {
      refuse(place, "must be a percentage from 0% to 100%, with its sign");
    }
    return null;
  }

  private List<String> steps(Place place) {
    return oneOrMore(place).stream().map(this::step).filter(known::contains).toList();
  }

  private String step(Place place) {
    String name = place.value().asString("");
    if (!known.contains(name)) {
      refuse(
          place,
          name.isEmpty() ? "must name a step" : "spec.flows has no step \"%s\"".formatted(name));
    }
    return name;
  }

  private List<Place> oneOrMore(Place place) {
    return place.value().isArray() ? items(place) : List.of(place);
  }

  private List<Place> items(Place list) {
    if (!list.value().isArray()) {
      refuse(list, "must be a list");
      return List.of();
    }
    return IntStream.range(0, list.value().size())
        .mapToObj(index -> new Place(list.value().get(index), list.path() + "[" + index + "]"))
        .toList();
  }

  /** Unknown keys are faults too, but do not keep the others from being read. */
  private boolean isMapOf(Place place, List<String> keys) {
    String allowed = String.join(", ", keys);
    if (!place.value().isObject()) {
      refuse(place, "must be a map with the keys " + allowed);
      return false;
    }
    place.value().propertyNames().stream()
        .filter(key -> !keys.contains(key))
        .forEach(key -> refuse(place.at(key), "is none of the keys " + allowed));
    return true;
  }

  private static List<String> testsAnd(String key) {
    return Stream.concat(Stream.of(key), TESTS.stream()).toList();
  }

  private void refuse(Place place, String message) {
    faults.accept(new Fault(place.path(), message));
  }
}
