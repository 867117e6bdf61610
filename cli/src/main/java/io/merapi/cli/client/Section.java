package io.merapi.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A cluster, user or context of a kubeconfig. Its paths start from the folder of its file. */
record Section(JsonNode fields, Path folder) {
  static final Section EMPTY = new Section(Json.object(), Path.of(""));

  String text(String... path) {
    return Json.text(fields, path);
  }

  boolean isSet(String... path) {
    return text(path).matches("(?i)true|yes|on|y");
  }

  /** What is given as {@code FIELD-data} in Base64, or else in the file that the field names. */
  Optional<String> content(String field) {
    String data = text(field + "-data");
    if (data.isEmpty()) {
      return file(field);
    }
    try {
      return Optional.of(new String(Base64.getDecoder().decode(data.replaceAll("\\s", "")), UTF_8));
    } catch (IllegalArgumentException _) {
      throw new Failure(Exit.NO_CLUSTER, "the kubeconfig's " + field + "-data is not Base64");
    }
  }

  Optional<String> file(String field) {
    if (text(field).isEmpty()) {
      return Optional.empty();
    }
    Path file = folder.resolve(text(field));
    try {
      return Optional.of(Files.readString(file));
    } catch (IOException failure) {
      throw new Failure(Exit.NO_CLUSTER, "cannot read the " + field + " " + file, failure);
    }
  }
}
