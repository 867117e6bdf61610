package io.merapi.kube.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:80, 127.0.0.1, 80, true",
    ":8080, 0.0.0.0, 8080, false",
    "[::1]:0, ::1, 0, true",
    "[10.244.0.2]:8444, 10.244.0.2, 8444, false",
    "[::]:1, ::, 1, false",
    "localhost:1, localhost, 1, true",
    "node.example:1, node.example, 1, false"
  })
  void readsHostAndPort(String text, String host, int port, boolean loopback) {
    assertThat(Address.parse(text)).isEqualTo(new Address(host, port));
    assertThat(Address.parse(text).isLoopback()).isEqualTo(loopback);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "8080", "host:", "host:65536", "::1:80", "http://host:80", "[a/b]:80"})
  void garbageIsNamed(String text) {
    assertThatThrownBy(() -> Address.parse(text)).hasMessageStartingWith("\"" + text + "\" is not");
  }
}
