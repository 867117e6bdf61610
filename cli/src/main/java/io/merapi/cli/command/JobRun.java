package io.merapi.cli.command;

import io.merapi.api.Quantities;
import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Create a job from flags, or the jobs in files.")
class JobRun extends NamedAction {
  private static final String USUAL_RESOURCES = "cpu=1000m,memory=100Mi";

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = Manifests.HELP)
  List<Path> files = new ArrayList<>();

  @Option(
      names = {"-i", "--image"},
      paramLabel = "IMAGE",
      description = "Default: busybox.")
  String image = "";

  @Option(
      names = {"-c", "--command"},
      paramLabel = "COMMAND",
      description = "In place of the image's own. Quotes group words.")
  String command = "";

  @Option(
      names = {"-r", "--replicas"},
      paramLabel = "PODS",
      description = "How many pods it has. Default: 1.")
  int replicas = 1;

  @Option(
      names = {"-m", "--min"},
      paramLabel = "PODS",
      description = "How many must start together. Default: 1.")
  int minimum = 1;

  @Option(
      names = {"-R", "--requests"},
      paramLabel = "RESOURCES",
      description = "Of each pod. Default: " + USUAL_RESOURCES + ".")
  String requests = USUAL_RESOURCES;

  @Option(
      names = {"-L", "--limits"},
      paramLabel = "RESOURCES",
      description = "Of each pod. Default: " + USUAL_RESOURCES + ".")
  String limits = USUAL_RESOURCES;

  @Option(
      names = {"-S", "--scheduler"},
      paramLabel = "NAME",
      description = "Default: volcano.")
  String scheduler = "";

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "NAME",
      description = "Default: default.")
  String queue = "";

  @Mixin Output output = new Output();

  JobRun() {
    super(Kind.JOB);
  }

  @Override
  Exit run(Session session) {
    output.warnOfNoTable(session.terminal());
    List<JsonNode> created = new ArrayList<>();
    boolean several = false;
    try {
      if (files.isEmpty()) {
        ObjectNode job = job(name());
        created.add(create(session, job, namespace(session)));
        return Exit.DONE;
      }
      warnOfUnused(
          session.terminal(),
          "with --filename",
          "--name",
          "--image",
          "--command",
          "--min",
          "--replicas",
          "--requests",
          "--limits",
          "--scheduler",
          "--queue");
      var manifests = new Manifests(kind, files, session.terminal());
      several = manifests.size() > 1;
      return manifests.forEach(
          this, session, (job, where) -> created.add(create(session, job, where)));
    } finally {
      if (output.isData() && !created.isEmpty()) {
        session
            .terminal()
            .print(several ? output.data(kind, created) : output.data(kind, created.getFirst()));
      }
    }
  }

  private JsonNode create(Session session, ObjectNode job, String where) {
    JsonNode created = session.api().create(kind.in(where), job);
    if (!output.isData()) {
      session.terminal().println("run job " + Json.name(created) + " successfully");
    }
    return created;
  }

  private ObjectNode job(String jobName) {
    if (replicas < 0 || minimum < 0 || minimum > replicas) {
      throw badInput(
          "--min must be from 0 to --replicas, but they are %d and %d"
              .formatted(minimum, replicas));
    }
    ObjectNode job = kind.blank();
    job.putObject("metadata").put("name", jobName);
    ObjectNode jobSpec =
        job.putObject("spec").put("schedulerName", scheduler.isEmpty() ? "volcano" : scheduler);
    if (minimum > 0) {
      jobSpec.put("minAvailable", minimum);
    }
    if (!queue.isEmpty()) {
      jobSpec.put("queue", queue);
    }
    ObjectNode template =
        jobSpec
            .putArray("tasks")
            .addObject()
            .put("name", "default0")
            .put("replicas", replicas)
            .putObject("template");
    template
        .putObject("metadata")
        .put("name", jobName)
        .putObject("labels")
        .put("job.volcano.sh", jobName);
    ObjectNode container =
        template
            .putObject("spec")
            .put("restartPolicy", "Never")
            .putArray("containers")
            .addObject()
            .put("name", jobName)
            .put("image", image.isEmpty() ? "busybox" : image)
            .put("imagePullPolicy", "IfNotPresent");
    Words.split(command).forEach(part -> container.withArrayProperty("command").add(part));
    container
        .putObject("resources")
        .set("requests", resources("--requests", requests))
        .set("limits", resources("--limits", limits));
    return job;
  }

  private static ObjectNode resources(String flag, String list) {
    ObjectNode resources = Json.object();
    for (String pair : list.isBlank() ? List.<String>of() : List.of(list.split(",", -1))) {
      String[] parts = pair.strip().split("\\s*=\\s*", -1);
      if (parts.length != 2 || parts[0].isEmpty()) {
        throw badInput("%s: \"%s\" is not RESOURCE=AMOUNT".formatted(flag, pair));
      }
      try {
        Quantities.amount(parts[0], parts[1]);
      } catch (IllegalArgumentException failure) {
        throw new Failure(Exit.BAD_INPUT, flag, failure);
      }
      resources.put(parts[0], parts[1]);
    }
    return resources;
  }
}
