package io.merapi.cli.command;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command that only holds others. */
final class Group {
  private final String description;
  private final Map<String, Supplier<Object>> members = new LinkedHashMap<>();

  Group(String description) {
    this.description = description;
  }

  Group with(String name, Supplier<Object> member) {
    members.put(name, member);
    return this;
  }

  /** Reading a command's annotations is slow, so if the word names one, the rest are left out. */
  CommandLine toward(String word) {
    CommandSpec spec =
        CommandSpec.create()
            .addOption(
                OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Show this help.")
                    .build());
    spec.usageMessage().description(description).width(100);
    var group = new CommandLine(spec);
    members.forEach((name, member) -> {
      if (name.equals(word) || !members.containsKey(word)) {
        group.addSubcommand(name, member.get());
      }
    });
    return group;
  }
}
