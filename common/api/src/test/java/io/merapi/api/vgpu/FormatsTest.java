package io.merapi.api.vgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  @Test
  void aRegisterIsReadAsVolcanosPluginWritesIt() {
    String register =
        "GPU-a1,10,81559,NVIDIA-NVIDIA H100 80GB HBM3,true,hami-core:GPU-b2,7,24576,NVIDIA-NVIDIA A30,false,mig:";

    assertThat(Card.parse(register))
        .containsExactly(
            new Card("GPU-a1", 10, 81_559, "NVIDIA-NVIDIA H100 80GB HBM3", true, "hami-core"),
            new Card("GPU-b2", 7, 24_576, "NVIDIA-NVIDIA A30", false, "mig"));
    assertThat(Card.format(Card.parse(register))).isEqualTo(register);
  }

  @Test
  void aModelsNameCannotBreakTheRegister() {
    String register = Card.format(List.of(new Card("GPU-a", 1, 2, "odd,name:", true, "hami-core")));

    assertThat(Card.parse(register)).extracting(Card::type).containsExactly("odd name");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GPU-a,10,100:                           | not a UUID and 5 more fields
          GPU-a,ten,100,T,true,m:                 | share count of GPU-a is "ten"
          GPU-a,10,-1,T,true,m:                   | memory of GPU-a is "-1"
          GPU-a,10,99999999999,T,true,m:          | not a whole number
          GPU-a,10,100,T,maybe,m:                 | not true or false
          GPU;a,10,100,T,true,m:                  | not a card's UUID
          GPU-a,1,1,T,true,m:GPU-a,1,1,T,true,m:  | twice
          """)
  void aGarbledRegisterNamesItsFault(String register, String fault) {
    assertThatThrownBy(() -> Card.parse(register))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(fault);
  }

  @Test
  void grantsAreWrittenAsVolcanoWritesThem() {
    List<List<Share>> grants =
        List.of(
            List.of(new Share("GPU-a", 4096, 30), new Share("GPU-b", 4096, 30)),
            List.of(new Share("GPU-a", 1, 0)));

    assertThat(Grants.format(grants))
        .isEqualTo("GPU-a,NVIDIA,4096,30:GPU-b,NVIDIA,4096,30:;GPU-a,NVIDIA,1,0:");
    assertThat(Grants.parse(Grants.format(grants))).isEqualTo(grants);
  }

  @Test
  void emptyPlacesAndMigPositionsInGrantsArePassedOver() {
    assertThat(Grants.parse(";:;GPU-a [group1-2],NVIDIA,10,0:;;:"))
        .containsExactly(List.of(new Share("GPU-a", 10, 0)));
  }

  @Test
  void aPlaceWithoutACardIsNoGrant() {
    assertThatThrownBy(() -> Grants.parse("[3g.40gb@4-7],NVIDIA,10,0:"))
        .hasMessageEndingWith("names no card");
  }

  @Test
  void linksMustBeASquareTableOfTheNodesCards() {
    assertThat(CardLinks.parse(CardLinks.format(List.of(List.of(0, 22), List.of(22, 0))), 2))
        .containsExactly(List.of(0, 22), List.of(22, 0));
    assertThatThrownBy(() -> CardLinks.parse("0,22:22,0:", 3)).hasMessageContaining("3 by 3");
  }

  @Test
  void faultsKeepTheirColonsAndTakeOneLineEach() {
    String text = CardFaults.format(Map.of("GPU-a", "Xid 79:\nfallen off the bus", "GPU-b", "ECC"));

    assertThat(CardFaults.parse(text + "\nnonsense"))
        .containsOnly(entry("GPU-a", "Xid 79: fallen off the bus"), entry("GPU-b", "ECC"));
  }
}
