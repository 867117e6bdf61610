package io.merapi.api.numa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumaFormatsTest {
  private static final String STORED =
      """
      {"managers":{"topologyScope":"pod","cpuOptions":{"full-pcpus-only":"true"},"memoryPolicy":"Static"},\
      "reservedCpus":"0,32",\
      "nodes":[{"id":0,"distances":[10,21],"capacity":{"hugepages-2Mi":4194304,"memory":8589934592}},{"id":8}],\
      "devices":{"nvidia.com/gpu":[{"numa":"8","ids":["GPU-a"],"unhealthy":["GPU-b"]}]},\
      "pci":[{"address":"0000:3b:00.0","kind":"gpu","numa":8,"names":["GPU-a"]}],\
      "pods":[{"uid":"u","namespace":"n","name":"p","cpus":"1-4","devices":{"nvidia.com/gpu":["GPU-b"]},\
      "memory":[{"resource":"memory","bytes":1024,"numa":"0"}]}]}\
      """;

  @Test
  void storedDetailsAreReadAndWrittenAlike() {
    NumaDetails details = NumaDetails.parse(STORED);

    assertThat(details.reservedCpus()).isEqualTo(IdSet.of(0, 32));
    assertThat(details.pods().getFirst().cpus().size()).isEqualTo(4);
    assertThat(details.format()).isEqualTo(STORED);
  }

  @Test
  void unknownFieldsAreSkippedAndAbsentOnesHaveDefaults() {
    NumaDetails details = NumaDetails.parse("{\"later\":1,\"pods\":[{\"later\":[]}]}");

    assertThat(details.managers()).isEqualTo(NumaDetails.Managers.DEFAULTS);
    assertThat(details.pods().getFirst().cpus()).isEqualTo(IdSet.EMPTY);
    assertThat(NumaDetails.parse(details.format())).isEqualTo(details);
    assertThat(NumaDetails.of(new Numatopology())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "{\"pods\":[",
        "{\"pods\":[null]}",
        "{\"pci\":[{}]}",
        "{\"reservedCpus\":\"0-999999999\"}",
        "{\"pci\":[{\"address\":\"\",\"kind\":\"gpu\"}]}",
        "{\"devices\":{\"a\":null}}"
      })
  void badDetailsAreRefusedByName(String text) {
    assertThatThrownBy(() -> NumaDetails.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("merapi.io/numa ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"''|''", "3, 1,2|1-3", "0,8,250-255|0,8,250-255", "4-4,0-1|0-1,4"})
  void setsAreWrittenInTheKernelsForm(String text, String written) {
    assertThat(IdSet.parse(text)).hasToString(written);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "3-1", "1,,2", "a", "1-", "65536"})
  void badSetsAreRefused(String text) {
    assertThatThrownBy(() -> IdSet.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
