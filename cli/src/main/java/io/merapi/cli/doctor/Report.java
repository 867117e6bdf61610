package io.merapi.cli.doctor;

import io.merapi.cli.doctor.Finding.Level;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Terminal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What the checks have found, for people and for programs. */
public final class Report {
  private static final int MOST_NAMED = 5;

  private final Map<String, List<Finding>> byCheck;

  Report(Map<String, List<Finding>> byCheck) {
    this.byCheck = byCheck;
  }

  public Exit exit() {
    if (count(Level.PROBLEM) > 0) {
      return Exit.UNWELL;
    }
    return count(Level.UNCHECKED) > 0 ? Exit.UNCHECKED : Exit.DONE;
  }

  public JsonNode data() {
    ObjectNode data = Json.object();
    ArrayNode all = data.putArray("findings");
    byCheck.forEach((check, findings) -> {
      for (Finding finding : findings) {
        ArrayNode objects =
            all.addObject()
                .put("check", check)
                .put("level", word(finding.level()))
                .put("message", finding.message())
                .put("remedy", finding.remedy())
                .putArray("objects");
        finding.objects().forEach(objects::add);
      }
    });
    return data;
  }

  /** Unless it is wide, it names only the first few objects of a finding. */
  public String text(boolean wide) {
    var text = new StringBuilder();
    byCheck.forEach((check, findings) -> {
      text.append(check).append('\n');
      for (Finding finding : findings) {
        text.append(line(word(finding.level()), finding.message()));
        int named = Math.min(finding.objects().size(), wide ? Integer.MAX_VALUE : MOST_NAMED);
        finding.objects().stream().limit(named).forEach(name -> text.append(line("", "- " + name)));
        if (named < finding.objects().size()) {
          text.append(line("", "- and %d more".formatted(finding.objects().size() - named)));
        }
        if (!finding.remedy().isEmpty()) {
          text.append(line("", "To do: " + finding.remedy()));
        }
      }
    });
    return text
        + "\nProblems: %d. Warnings: %d. Not checked: %d.\n"
            .formatted(count(Level.PROBLEM), count(Level.WARNING), count(Level.UNCHECKED));
  }

  private long count(Level level) {
    return byCheck.values().stream()
        .flatMap(List::stream)
        .filter(finding -> finding.level() == level)
        .count();
  }

  private static String line(String label, String words) {
    return "  %-10s %s\n".formatted(label, Terminal.plain(words));
  }

  private static String word(Level level) {
    return level.name().toLowerCase(Locale.ROOT);
  }
}
