package io.merapi.sandbox;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** So many cards of one of the profiles that {@code simulated-gpus} knows. */
record SimulatedGpus(String profile, int count) {
  static final String VARIABLE = "MERAPI_SIMULATED_GPUS";

  private static final Pattern FORM = Pattern.compile("(.+):(\\d{1,3})");

  static SimulatedGpus parse(String text) {
    var match = FORM.matcher(text);
    if (!match.matches()) {
      throw new SandboxException("--gpus: \"" + text + "\" is not PROFILE:COUNT, such as H100:8");
    }
    return new SimulatedGpus(match.group(1), Integer.parseInt(match.group(2)));
  }

  /** The command {@code simulated-gpus}, for the cards of this sandbox. */
  static ProcessBuilder command(
      Repository repository, Directory directory, List<String> arguments) {
    ProcessBuilder command =
        Programs.command(repository.simulatedGpus("simulated-gpus"), arguments);
    command.environment().put(VARIABLE, directory.gpus().toString());
    return command;
  }

  void create(Repository repository, Directory directory) throws IOException {
    Programs.run(
        "simulated-gpus",
        command(repository, directory, List.of("create", profile, Integer.toString(count))));
  }
}
