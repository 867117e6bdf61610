package io.merapi.cli.doctor;

import io.merapi.cli.doctor.Finding.Level;
import io.merapi.cli.terminal.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects what one check finds. Objects of which the same is said share a finding. */
final class Findings {
  private record Words(Level level, String message, String remedy) {}

  private final Map<Words, List<String>> objects = new LinkedHashMap<>();

  void ok(String message, String... subjects) {
    add(Level.OK, message, "", subjects);
  }

  /** Says so only if nothing else was found. */
  void otherwiseOk(String message) {
    if (objects.isEmpty()) {
      ok(message);
    }
  }

  void warn(String message, String remedy, String... subjects) {
    add(Level.WARNING, message, remedy, subjects);
  }

  void problem(String message, String remedy, String... subjects) {
    add(Level.PROBLEM, message, remedy, subjects);
  }

  void add(Level level, String message, String remedy, String... subjects) {
    objects
        .computeIfAbsent(new Words(level, message, remedy), _ -> new ArrayList<>())
        .addAll(List.of(subjects));
  }

  /** Runs a part of the check. If the server refuses it, that is a finding, and stops no other. */
  void attempt(Runnable part) {
    try {
      part.run();
    } catch (Failure refusal) {
      add(
          Level.UNCHECKED,
          refusal.getMessage(),
          refusal.mayPass() ? "Try again." : "Run the doctor as a user who may do that.");
    }
  }

  List<Finding> list() {
    return objects.entrySet().stream()
        .map(entry ->
            new Finding(
                entry.getKey().level(),
                entry.getKey().message(),
                entry.getKey().remedy(),
                List.copyOf(entry.getValue())))
        .toList();
  }
}
