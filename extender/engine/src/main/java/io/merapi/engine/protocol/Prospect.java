package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupRef;
import java.util.List;
import java.util.SortedMap;

/** What would become of a gang's minimum if it had a turn now. */
public sealed interface Prospect {
  /**
   * It would start, at once or when its victims have gone.
   *
   * @param lenders the gangs whose reserved room it would borrow
   */
  record Starts(
      SortedMap<String, Integer> podsByNode, List<Decision.Victim> victims, List<GroupRef> lenders)
      implements Prospect {}

  record Waits(Reason reason) implements Prospect {}
}
