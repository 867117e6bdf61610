package io.merapi.dra;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --driver-injection=runtime | --driver-injection must be cdi
          --shared-cards=0,first     | --shared-cards: "first" is no card
          --shares-per-card=0        | --shares-per-card must be from 1 to 1000
          """)
  void aFlagThatCannotHaveItsEffectStopsTheStart(String flag, String complaint) {
    StringWriter errors = new StringWriter();

    int status = new Main().commandLine().setErr(new PrintWriter(errors)).execute(flag);

    assertThat(status).isEqualTo(1);
    assertThat(errors.toString()).contains(complaint);
  }
}
