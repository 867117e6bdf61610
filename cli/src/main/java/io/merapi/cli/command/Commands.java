package io.merapi.cli.command;

import io.merapi.api.batch.JobAction;
import io.merapi.cli.client.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Which command has which name. */
public final class Commands {
  public static final List<String> PROGRAMS =
      List.of("vcctl", "vsub", "vcancel", "vjobs", "vqueues", "vsuspend", "vresume");

  private static final Map<String, String> SWAPPED = Map.of("-n", "-N", "-N", "-n");

  private Commands() {}

  /**
   * Reading a command's annotations takes time, so those that cannot be meant are left out.
   *
   * @param first the first word after the program
   */
  public static CommandLine of(String program, String first) {
    CommandLine command =
        switch (program) {
          case "vsub" -> swapped(new CommandLine(new Vsub()));
          case "vcancel" -> swapped(new CommandLine(new JobDelete("cancel")));
          case "vjobs" -> swapped(new CommandLine(new Vjobs()));
          case "vqueues" -> new CommandLine(new Vqueues());
          case "vsuspend" -> swapped(suspend());
          case "vresume" -> swapped(resume());
          default -> vcctl(first);
        };
    return command.setCommandName(program);
  }

  private static CommandLine vcctl(String first) {
    Map<String, Supplier<CommandLine>> all = new LinkedHashMap<>();
    all.put("job", Commands::job);
    all.put("jobflow", () -> flows(Kind.JOB_FLOW));
    all.put("jobtemplate", () -> flows(Kind.JOB_TEMPLATE));
    all.put("pod", () -> group("Work with pods.").addSubcommand("list", new PodList()));
    all.put("queue", Commands::queue);
    all.put("completion", () -> new CommandLine(new Completion()));
    all.put("version", () -> new CommandLine(new Version()));
    CommandLine vcctl = group("Runs and shows Volcano's jobs, flows and queues.");
    all.forEach((name, command) -> {
      if (name.equals(first) || !all.containsKey(first)) {
        vcctl.addSubcommand(name, command.get());
      }
    });
    return vcctl;
  }

  private static CommandLine job() {
    return group("Work with jobs.")
        .addSubcommand("run", new JobRun())
        .addSubcommand("list", new JobList())
        .addSubcommand("view", new JobView())
        .addSubcommand("logs", new JobLogs())
        .addSubcommand("wait", new JobWait())
        .addSubcommand("suspend", suspend())
        .addSubcommand("resume", resume())
        .addSubcommand("delete", new JobDelete("delete"));
  }

  private static CommandLine queue() {
    return group("Work with queues.")
        .addSubcommand("create", new QueueCreate())
        .addSubcommand("get", new QueueGet())
        .addSubcommand("list", new QueueList())
        .addSubcommand("operate", new QueueOperate())
        .addSubcommand("delete", new QueueDelete());
  }

  private static CommandLine flows(Kind kind) {
    return group("Work with " + kind.title() + "s.")
        .addSubcommand("create", new FlowCreate(kind))
        .addSubcommand("get", new FlowGet(kind))
        .addSubcommand("list", new FlowList(kind))
        .addSubcommand("describe", new FlowDescribe(kind))
        .addSubcommand("delete", new FlowDelete(kind));
  }

  private static CommandLine suspend() {
    return described(new JobOrder(JobAction.ABORT_JOB), "Stop a job's pods, until it is resumed.");
  }

  private static CommandLine resume() {
    return described(new JobOrder(JobAction.RESUME_JOB), "Start a suspended job again.");
  }

  private static CommandLine group(String description) {
    return described(
        CommandSpec.create()
            .addOption(
                OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Show this help.")
                    .build()),
        description);
  }

  private static CommandLine described(Object command, String description) {
    var line = new CommandLine(command);
    line.getCommandSpec().usageMessage().description(description).width(100);
    return line;
  }

  /** In the vsub family, -n is the name and -N the namespace. */
  private static CommandLine swapped(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    List<OptionSpec> options = Stream.of("-n", "-N").map(spec::findOption).toList();
    options.forEach(spec::remove);
    for (OptionSpec option : options) {
      spec.addOption(
          option.toBuilder()
              .names(SWAPPED.get(option.shortestName()), option.longestName())
              .build());
    }
    return command;
  }
}
