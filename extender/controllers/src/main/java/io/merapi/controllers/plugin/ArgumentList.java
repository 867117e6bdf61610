package io.merapi.controllers.plugin;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.Fault;
import io.merapi.api.schema.Absent;
import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.JobView;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads arguments in the forms that Go's flags have: one hyphen or two, the value after {@code =}
 * or as the next item, a bare flag for true, and the last of a name winning. Messages never quote a
 * value, which may be a key.
 */
final class ArgumentList implements Arguments {
  private static final Pattern ITEM =
      Pattern.compile("--?(\\w[\\w.-]{0,62})(?:=(.*))?", Pattern.DOTALL);
  private static final Set<String> TRUE = Set.of("1", "t", "true");
  private static final Set<String> FALSE = Set.of("0", "f", "false");

  private final String path;
  private final List<String> items;
  private final SeenJob job;
  private final BitSet used = new BitSet();
  private final Set<String> known = new LinkedHashSet<>();
  private final Set<Fault> faults = new LinkedHashSet<>();
  private final Set<Fault> warnings = new LinkedHashSet<>();

  private record Value(int position, String text) {}

  ArgumentList(String path, @Nullable List<String> items, SeenJob job) {
    this.path = path;
    this.items = Absent.asEmpty(items).stream().map(item -> requireNonNullElse(item, "")).toList();
    this.job = job;
  }

  @Override
  public Optional<String> text(String name) {
    return find(name, false).map(Value::text);
  }

  @Override
  public boolean flag(String name, boolean byDefault) {
    return parsed(
            name,
            true,
            "true or false",
            text -> {
              String word = text.toLowerCase(Locale.ROOT);
              return Optional.of(TRUE.contains(word))
                  .filter(isTrue -> isTrue || FALSE.contains(word));
            })
        .orElse(byDefault);
  }

  @Override
  public int number(String name, int byDefault, int least, int most) {
    return parsed(
            name,
            false,
            "a whole number from " + least + " to " + most,
            text ->
                Optional.of(text)
                    .filter(_ -> text.matches("[-+]?[0-9]{1,10}"))
                    .map(Long::parseLong)
                    .filter(number -> number >= least && number <= most)
                    .map(Long::intValue))
        .orElse(byDefault);
  }

  @Override
  public Optional<JobView.Task> task(String role) {
    Optional<Value> value = find(role, false);
    Optional<JobView.Task> task = job.task(value.map(Value::text).orElse(role));
    if (value.isPresent() && task.isEmpty()) {
      add(warnings, at(value.get().position(), "--" + role + " names no task of this job"));
    }
    return task;
  }

  @Override
  public void warn(String message) {
    add(warnings, new Fault(path, message));
  }

  synchronized List<Fault> faults() {
    return List.copyOf(faults);
  }

  /** Volcano accepts an argument that it does not know, so that is no fault. */
  synchronized List<Fault> warnings() {
    List<Fault> all = new ArrayList<>(warnings);
    String choice =
        known.isEmpty() ? "the plugin takes none" : "the plugin takes " + String.join(", ", known);
    for (int position = used.nextClearBit(0);
        position < items.size();
        position = used.nextClearBit(position + 1)) {
      Matcher item = ITEM.matcher(items.get(position));
      String subject = item.matches() ? "--" + item.group(1) : "this argument";
      all.add(at(position, subject + " is unknown and has no effect; " + choice));
    }
    return all;
  }

  private <T> Optional<T> parsed(
      String name, boolean isFlag, String form, Function<String, Optional<T>> parser) {
    Optional<Value> value = find(name, isFlag);
    Optional<T> result = value.map(Value::text).flatMap(parser);
    if (value.isPresent() && result.isEmpty()) {
      add(faults, at(value.get().position(), "--" + name + " must be " + form));
    }
    return result;
  }

  /** Synchronized, since a plugin that was given up on may still be reading. */
  private synchronized Optional<Value> find(String name, boolean isFlag) {
    known.add("--" + name);
    Value last = null;
    for (int position = 0; position < items.size(); position++) {
      Matcher item = ITEM.matcher(items.get(position));
      if (!item.matches() || !item.group(1).equals(name)) {
        continue;
      }
      used.set(position);
      if (item.group(2) != null || isFlag) {
        last = new Value(position, requireNonNullElse(item.group(2), "true"));
      } else if (position + 1 < items.size() && !ITEM.matcher(items.get(position + 1)).matches()) {
        last = new Value(position + 1, items.get(position + 1));
        used.set(position + 1);
      } else {
        faults.add(at(position, "--" + name + " needs a value"));
      }
    }
    return Optional.ofNullable(last);
  }

  private synchronized void add(Set<Fault> findings, Fault finding) {
    findings.add(finding);
  }

  private Fault at(int position, String message) {
    return new Fault(path + "[" + position + "]", message);
  }
}
