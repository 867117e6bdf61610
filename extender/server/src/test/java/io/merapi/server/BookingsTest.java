package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Booking;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BookingsTest {
  private static final Map<String, String> SHOWN =
      Map.of(
          "theirs", "kept",
          "merapi.io/reserved-nodes", "a,b",
          "merapi.io/estimated-start", "1970-01-01T00:01:01Z");

  @Test
  void theStartIsRoundedUpToASecond() {
    assertThat(Bookings.annotate(Map.of("theirs", "kept"), new Booking(List.of("a", "b"), 60_001L)))
        .isEqualTo(SHOWN);
  }

  @Test
  void theAnnotationsGoWithTheReservation() {
    assertThat(Bookings.annotate(SHOWN, null)).isEqualTo(Map.of("theirs", "kept"));
  }

  @Test
  void aStartThatIsNoLongerKnownIsRemovedAndExplained() {
    Booking booking = new Booking(List.of("c"), null);
    assertThat(Bookings.annotate(SHOWN, booking))
        .isEqualTo(Map.of("theirs", "kept", "merapi.io/reserved-nodes", "c"));
    assertThat(Bookings.explain("no room", booking))
        .startsWith("no room; room is reserved for it on c, and its start is unknown");
  }

  @Test
  void aLongListOfNodesIsCut() {
    Booking booking = new Booking(IntStream.range(0, 5000).mapToObj(i -> "n" + i).toList(), null);
    assertThat(Bookings.annotate(Map.of(), booking).get("merapi.io/reserved-nodes"))
        .endsWith(",n62,n63 and 4936 more");
    assertThat(Bookings.explain("no room", booking)).contains("on n0, n1, n2, n3 and 4996 more,");
  }
}
