package io.merapi.discovery.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.discovery.graph.Fabric;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IbnetdiscoverTest {
  private static final String A = "0000000000000a00";
  private static final String B = "0000000000000b00";
  private static final String C = "0000000000000c00";

  private static String dump() throws IOException {
    return Files.readString(Path.of("src/test/resources/two-leaves.txt"));
  }

  private static Fabric read(String text) throws IOException {
    return Ibnetdiscover.read(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
  }

  @Test
  void readsCablesNamesAndUnnamedAdapters() throws IOException {
    Fabric fabric = read(dump());

    assertThat(fabric.links())
        .containsExactly(
            new Fabric.Link("gpu-1", A), new Fabric.Link("GPU-2", A), new Fabric.Link("gpu-3", B));
    assertThat(fabric.trunks()).containsOnly(new Fabric.Trunk(A, C), new Fabric.Trunk(B, C));
    assertThat(fabric.switches()).isEqualTo(Map.of(A, "Leaf-A", B, B, C, "director/L01/U2"));
    assertThat(fabric.unnamedAdapters()).isEqualTo(1);
    assertThat(fabric.warnings()).isEmpty();
  }

  @Test
  void dumpsAsPeopleSaveThemAreTheSame() throws IOException {
    String dump = dump();
    List<String> variants =
        List.of(
            "Last login: today\n[root@ufm ~]# ibnetdiscover\nibwarn: [71] mad_rpc: failed\n"
                + dump
                + "[root@ufm ~]# ",
            dump.replace("\n", "\r\n"),
            "\ufeff" + dump.substring(dump.indexOf("Switch")),
            dump.replace("\t", "    "),
            dump.replace("\t", ""),
            dump.replace("\n\n", "\n"),
            dump.replace("\n", "\n\n  "),
            dump.replace("Switch", "\033[1;31mSwitch\033[0m"),
            dump.replace("H-0000000000000", "H-"),
            dump.replace("gpu-1 mlx5_0", "gpu-1 19\" rack"),
            dump.replace("\n[2]", "\n--More--\b\b\b\b\b\b\b\b[2]"),
            "Switch 2 \"core\" is being replaced\n[1] \"Rules\" are in the wiki\n" + dump,
            dump.strip());
    for (String variant : variants) {
      assertThat(read(variant)).as(variant).isEqualTo(read(dump));
    }
    byte[] fromPowerShell =
        ("\ufeff" + dump.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE);
    assertThat(Ibnetdiscover.read(new ByteArrayInputStream(fromPowerShell))).isEqualTo(read(dump));
  }

  @Test
  void aCutAnywhereBeforeTheLastCommentIsAnErrorWithItsLine() throws IOException {
    String dump = dump();
    for (int length = 1; length < dump.lastIndexOf("[3]"); length++) {
      String cut = dump.substring(0, length);
      long line = (cut.contains("vendid=") ? cut.strip() : cut).lines().count();
      assertThatThrownBy(() -> read(cut), "%s", cut)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("cut off")
          .hasMessageContaining("line " + line + ":");
    }
  }

  @Test
  void aDumpWithoutItsStartIsAnError() throws IOException {
    String rest = dump().substring(dump().indexOf("[2]"));

    assertThatThrownBy(() -> read(rest))
        .hasMessageStartingWith("line 1: a port with no Switch or Ca line");
  }

  @Test
  void twoDumpsInOneFileAreAnError() {
    assertThatThrownBy(() -> read(dump() + dump())).hasMessageContaining("already on line 10");
  }

  @Test
  void aCableThatOneEndDoesNotListIsDown() throws IOException {
    Fabric fabric = read(dump().replaceFirst("\\[33].*\n", ""));

    assertThat(fabric.trunks()).containsOnly(new Fabric.Trunk(B, C));
    assertThat(fabric.warnings()).singleElement().asString().contains("only one end");
  }
}
