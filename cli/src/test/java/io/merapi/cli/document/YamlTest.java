package io.merapi.cli.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class YamlTest {
  private final List<String> warnings = new ArrayList<>();

  private List<JsonNode> read(byte[] file) {
    return new YamlReader("args"::equals, warnings::add).read(file);
  }

  private String read(String text) {
    return read(text.getBytes(UTF_8)).toString().replace('"', '\'');
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "[0644, 0o17, 0x1F, 1_000, -3, 09, 2.0, 0.5, 1e3] | [420,15,31,1000,-3,9,2,0.5,1000]",
        "[yes, Off, ~, 'no', !!str 1, 2026-01-02, 1:30, 1Gi] | [true,false,null,'no','1','2026-01-02','1:30','1Gi']",
        "{on: 1, args: [1.10, 010, true]} | {'on':1,'args':['1.10','010','true']}",
        "[&a {p: 1, q: 2}, {q: 3, <<: *a}, {<<: [{p: 4}, *a]}] | [{'p':1,'q':2},{'q':3,'p':1},{'p':4,'q':2}]"
      })
  void valuesMeanWhatTheyDoToKubectl(String yaml, String json) {
    assertThat(read(yaml)).isEqualTo("[" + json + "]");
  }

  @Test
  void documentsEndOnlyAtAMarkerOfTheirOwn() {
    assertThat(read("---\n# nothing\n---\na: echo ---\r\n--- # next\r\nb: |\r\n  ---\r\n...\n"))
        .isEqualTo("[{'a':'echo ---'}, {'b':'---\\n'}]");
  }

  @Test
  void windowsEncodingsAndJsonWithTabsAreRead() {
    assertThat(read("\uFEFFa: é")).isEqualTo("[{'a':'é'}]");
    assertThat(read("a: é".getBytes(StandardCharsets.UTF_16))).hasToString("[{\"a\":\"é\"}]");
    assertThat(read("{\n\t\"a\":\t[\n\t\t\"\\/\"\n\t]\n}")).isEqualTo("[{'a':['/']}]");
  }

  @Test
  void aRepeatedKeyIsToldOf() {
    assertThat(read("a: 1\na: 2")).isEqualTo("[{'a':2}]");
    assertThat(warnings).containsExactly("line 2: a is given again, and the last counts");
  }

  @Test
  void aFaultNamesItsLine() {
    assertThatThrownBy(() -> read("a: 1\n b: 2")).hasMessageStartingWith("line 2: ");
    assertThatThrownBy(() -> read("a: 1\nb: {{ name }}"))
        .hasMessageContainingAll("line 2", "template");
    assertThatThrownBy(() -> read("&a [*a]")).hasMessageContaining("too deep");
    assertThatThrownBy(() -> read(new byte[] {'a', (byte) 0xe9, ' '}))
        .hasMessage("it is not UTF-8 text");
  }

  @Test
  void whatIsWrittenReadsTheSame() {
    ObjectNode object =
        Json.object().put("count", 3).put("share", 0.5).put("on", true).putNull("none");
    object.putObject("empty");
    Stream.of(
            "",
            "no",
            "010",
            "1e3",
            "null",
            "1:30",
            "2026-01-02T03:04:05Z",
            "a: b",
            "# c",
            " d",
            "e\n f\n",
            "\u001b",
            "é😀",
            "plain")
        .forEach(object.putArray("words")::add);

    String yaml = YamlWriter.write(object);

    assertThat(read(yaml.getBytes(UTF_8))).containsExactly(object);
    assertThat(yaml)
        .startsWith("count: 3\n")
        .contains("\nwords:\n- \"\"\n", "- \"1:30\"\n", "- \"2026-", "- plain\n");
  }
}
