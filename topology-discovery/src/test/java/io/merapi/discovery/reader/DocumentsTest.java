package io.merapi.discovery.reader;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DocumentsTest {
  private static final String NODE =
      "{\"metadata\": {\"labels\": {\"rack\": \"a\"}}, \"status\": {\"images\": \"%s\"}},\n"
          .formatted("x".repeat(1000));

  @ParameterizedTest
  @ValueSource(strings = {"{\"items\": [%s{}]}", "items: [%s{}]"})
  void aLargeFileIsReadAsItComesAndWhatRepeatsIsKeptOnce(String form) throws IOException {
    InputStream file =
        new ByteArrayInputStream(
            form.formatted(NODE.repeat(600)).getBytes(StandardCharsets.UTF_8)) {
          @Override
          public byte[] readAllBytes() {
            throw new AssertionError("it would not fit the heap");
          }
        };

    JsonNode items = Documents.read(file).getFirst().path("items");

    assertThat(items).hasSize(601);
    assertThat(items.path(599)).hasToString("{\"metadata\":{\"labels\":{\"rack\":\"a\"}}}");
    assertThat(items.at("/599/metadata/labels/rack")).isSameAs(items.at("/0/metadata/labels/rack"));
  }
}
