package io.merapi.api.vgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigFormatsTest {
  private static final MigProfile SMALL =
      new MigProfile("1g.10gb+me", 9_984, 1, 1, 1, List.of(0, 1, 2, 3, 4, 5, 6));
  private static final MigProfile HALF = new MigProfile("3g.40gb", 40_448, 3, 4, 2, List.of(0, 4));
  private static final MigProfile WHOLE = new MigProfile("7g.80gb", 81_152, 7, 8, 1, List.of(0));
  private static final MigLayout H100 =
      new MigLayout(
          List.of("GPU-a"), 2, List.of(SMALL, HALF, WHOLE), List.of(Map.of("3g.40gb", 2)));
  private static final MigLayouts LAYOUTS =
      new MigLayouts(List.of(H100), Map.of("GPU-a", List.of(0, 1)));

  @Test
  void layoutsAreReadAsTheyWereWrittenAndLaterFieldsArePassedOver() {
    assertThat(MigLayouts.parse(LAYOUTS.format())).isEqualTo(LAYOUTS);
    assertThat(MigLayouts.parse(LAYOUTS.format().replace("\"most\"", "\"new\":1,\"most\"")))
        .isEqualTo(LAYOUTS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "starts":[0,4]   | "starts":[0,13]  | 3g.40gb reaches beyond 16 slices
          "starts":[0,4]   | "starts":[null]  | null
          "starts":[0,4]   | "other":1        | starts
          "memoryFactor":2 | "memoryFactor":0 | memoryFactor is 0
          "mebibytes":9984 | "mebibytes":0    | 1g.10gb+me needs memory
          7g.80gb          | 7g:80gb          | not a profile's name
          7g.80gb          | 3g.40gb          | two profiles of one name
          "GPU-a":[0,1]    | "GPU-a":[40]     | blocked slices of "GPU-a"
          """)
  void garbledLayoutsNameTheirFault(String good, String bad, String fault) {
    assertThatThrownBy(() -> MigLayouts.parse(LAYOUTS.format().replace(good, bad)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(fault);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{}", "{", "7"})
  void otherTextIsNoLayout(String text) {
    assertThatThrownBy(() -> MigLayouts.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aGrantNamesItsSlicesAndTheAmountsThatAreCut() {
    List<List<Share>> grants =
        List.of(List.of(H100.shareOf("GPU-a", HALF, 4)), List.of(H100.shareOf("GPU-a", SMALL, 0)));

    assertThat(Grants.format(grants))
        .isEqualTo("GPU-a[3g.40gb@4-7],NVIDIA,20224,42:;GPU-a[1g.10gb+me@0-0],NVIDIA,4992,14:");
    assertThat(Grants.parse(Grants.format(grants))).isEqualTo(grants);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[3g.40gb@7-4]", "[3g.40gb@0-99]", "[3g.40gb@4]", "[@0-3]", "["})
  void aPlaceThatCannotBeIsUnknown(String place) {
    assertThat(Grants.parse("GPU-a" + place + ",NVIDIA,10,0:"))
        .containsExactly(List.of(new Share("GPU-a", 10, 0)));
  }

  @Test
  void anInstanceMustBeWhereItsProfileCanBe() {
    assertThat(H100.profileOf(new Cut("3g.40gb", 4, 4))).contains(HALF);
    assertThat(H100.profileOf(new Cut("3g.40gb", 2, 4))).isEmpty();
    assertThat(H100.profileOf(new Cut("3g.40gb", 4, 1))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "20224, 0, 42, true",
    "20225, 0, 0, false",
    "1, 0, 43, false",
    "99999, 50, 0, true",
    "0, 51, 0, false",
    "0, 0, 1, false"
  })
  void aProfileCoversBothMemoryAndCores(long memory, long percentage, long cores, boolean covers) {
    assertThat(H100.covers(HALF, new VgpuRequest("main", 1, memory, percentage, cores)))
        .isEqualTo(covers);
  }
}
