package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Occupant;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.state.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One pod, and when it is expected to end. */
record Stay(Pod pod, long end, boolean isEndless, int neighboursWithoutEnd) implements Occupant {
  private static final Comparator<Stay> SOONEST_FIRST =
      Comparator.comparingLong(Stay::end)
          .thenComparing(Stay::isEndless)
          .thenComparingInt(Stay::neighboursWithoutEnd);

  @Override
  public List<Pod> pods() {
    return List.of(pod);
  }

  /**
   * The pods that will end, the soonest first. Of the rest, those of the least busy nodes come
   * first.
   */
  static List<Stay> allBeside(Gang gang, State state, Forecast forecast) {
    List<Stay> stays = new ArrayList<>();
    for (Node node :
        state.cluster().nodes().all().stream()
            .filter(node -> !node.pods().isEmpty())
            .sorted(Node.BY_NAME)
            .toList()) {
      List<Pod> withoutEnd = new ArrayList<>();
      for (Pod pod : node.pods().stream().sorted(Comparator.comparing(Pod::name)).toList()) {
        Member member = state.gangs().memberOf(pod);
        Long end =
            forecast.isOnCall(pod, gang) && !pod.spec().terminating()
                ? Long.valueOf(Long.MIN_VALUE)
                : forecast.endOf(pod);
        if (member != null && member.gang().equals(gang) && member.isLive()) {
          continue;
        }
        if (end != null) {
          stays.add(new Stay(pod, end, false, 0));
        } else if (member != null && !pod.spec().terminating()) {
          withoutEnd.add(pod);
        }
      }
      withoutEnd.forEach(pod ->
          stays.add(new Stay(pod, Long.MAX_VALUE, forecast.isEndless(pod), withoutEnd.size())));
    }
    stays.sort(SOONEST_FIRST);
    return stays;
  }
}
