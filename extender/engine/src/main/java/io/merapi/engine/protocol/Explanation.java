package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupPhase;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Where one gang stands.
 *
 * @param waiting with its pods that wait, or those of its templates
 * @param podsByNode its members that hold room
 * @param turn null unless its minimum waits
 * @param prospect null if nothing of it waits
 * @param obstacles null unless it waits for a limit or for room
 */
public record Explanation(
    Candidate waiting,
    GroupPhase phase,
    SortedMap<String, Integer> podsByNode,
    @Nullable Turn turn,
    @Nullable Prospect prospect,
    @Nullable Booking booking,
    @Nullable Obstacles obstacles) {

  /** Its place, from 1, among so many gangs that wait in its queue. */
  public record Turn(int place, int among) {}
}
