package io.merapi.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** What it takes to start a component again. Saved last, so it also shows that {@code up} ended. */
record Settings(Options options, Ports ports) {
  static Optional<Settings> load(Directory directory) {
    return Optional.of(file(directory))
        .filter(Files::exists)
        .map(file -> JsonMapper.shared().readValue(file, Settings.class));
  }

  void save(Directory directory) {
    JsonMapper.shared().writeValue(file(directory), this);
  }

  private static Path file(Directory directory) {
    return directory.state("settings.json");
  }
}
