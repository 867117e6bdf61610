package io.merapi.cli.command;

import io.merapi.api.batch.JobAction;
import io.merapi.cli.client.Kind;
import java.util.List;
import java.util.Map;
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

  /** It may lack the commands that the words after the program rule out. */
  public static CommandLine of(String program, List<String> words) {
    CommandLine command =
        switch (program) {
          case "vsub" -> swapped(new CommandLine(new Vsub()));
          case "vcancel" -> swapped(new CommandLine(new JobDelete("cancel")));
          case "vjobs" -> swapped(new CommandLine(new Vjobs()));
          case "vqueues" -> new CommandLine(new Vqueues());
          case "vsuspend" -> swapped(suspend());
          case "vresume" -> swapped(resume());
          default -> vcctl(words);
        };
    return command.setCommandName(program);
  }

  private static CommandLine vcctl(List<String> words) {
    String second = words.size() > 1 ? words.get(1) : "";
    return new Group("Runs and shows Volcano's jobs, flows and queues.")
        .with("job", () -> job().toward(second))
        .with("jobflow", () -> flows(Kind.JOB_FLOW).toward(second))
        .with("jobtemplate", () -> flows(Kind.JOB_TEMPLATE).toward(second))
        .with("pod", () -> new Group("Work with pods.").with("list", PodList::new).toward(second))
        .with("queue", () -> queue().toward(second))
        .with(
            "member",
            () ->
                new Group("Work with a hub's members.")
                    .with("list", MemberList::new)
                    .toward(second))
        .with(
            "part",
            () ->
                new Group("Work with what a hub has dispatched.")
                    .with("list", PartList::new)
                    .toward(second))
        .with("explain", Explain::new)
        .with("top", Top::new)
        .with("topology", ShowTopology::new)
        .with("usage", ShowUsage::new)
        .with("doctor", Doctor::new)
        .with("simulate", Simulate::new)
        .with("snapshot", TakeSnapshot::new)
        .with("completion", Completion::new)
        .with("version", Version::new)
        .toward(words.isEmpty() ? "" : words.getFirst());
  }

  private static Group job() {
    return new Group("Work with jobs.")
        .with("run", JobRun::new)
        .with("list", JobList::new)
        .with("view", JobView::new)
        .with("logs", JobLogs::new)
        .with("wait", JobWait::new)
        .with("suspend", Commands::suspend)
        .with("resume", Commands::resume)
        .with("delete", () -> new JobDelete("delete"));
  }

  private static Group queue() {
    return new Group("Work with queues.")
        .with("create", QueueCreate::new)
        .with("get", QueueGet::new)
        .with("list", QueueList::new)
        .with("operate", QueueOperate::new)
        .with("delete", QueueDelete::new);
  }

  private static Group flows(Kind kind) {
    return new Group("Work with " + kind.title() + "s.")
        .with("create", () -> new FlowCreate(kind))
        .with("get", () -> new FlowGet(kind))
        .with("list", () -> new FlowList(kind))
        .with("describe", () -> new FlowDescribe(kind))
        .with("delete", () -> new FlowDelete(kind));
  }

  private static CommandLine suspend() {
    return described(new JobOrder(JobAction.ABORT_JOB), "Stop a job's pods, until it is resumed.");
  }

  private static CommandLine resume() {
    return described(new JobOrder(JobAction.RESUME_JOB), "Start a suspended job again.");
  }

  private static CommandLine described(Object command, String description) {
    var line = new CommandLine(command);
    line.getCommandSpec().usageMessage().description(description);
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
