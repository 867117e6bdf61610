package io.merapi.engine.device;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;

/**
 * What one card carries.
 *
 * @param owners the sharers that asked for all its cores, and so for the card alone
 */
public record Load(int sharers, long memory, int cores, int owners) {
  public static final Load NONE = new Load(0, 0, 0, 0);

  /** With one more share, or with a negative sign one fewer. */
  Load plus(CardShare share, int sign) {
    return new Load(
        sharers + sign,
        memory + sign * share.memory(),
        cores + sign * share.cores(),
        owners + (share.cores() == CardWish.ALL_CORES ? sign : 0));
  }

  /** With all that the other has of each amount, leaving out what it lacks. */
  Load plusSurplusOf(Load other) {
    return new Load(
        sharers + Math.max(0, other.sharers),
        memory + Math.max(0, other.memory),
        cores + Math.max(0, other.cores),
        owners + Math.max(0, other.owners));
  }

  /** How many more such containers the card takes. With no cores left it takes none at all. */
  int roomFor(CardWish.Ask ask, CardSpec card) {
    if (cores >= CardWish.ALL_CORES || (ask.cores() == CardWish.ALL_CORES && sharers > 0)) {
      return 0;
    }
    long room = Math.min(card.shares() - sharers, (card.memory() - memory) / ask.memoryOn(card));
    if (ask.cores() > 0) {
      room = Math.min(room, (CardWish.ALL_CORES - cores) / ask.cores());
    }
    return (int) Math.max(0, room);
  }

  /** Unlike {@link #roomFor}, this does not depend on the order in which the sharers came. */
  boolean isWithin(CardSpec card) {
    return sharers <= card.shares()
        && memory <= card.memory()
        && cores <= CardWish.ALL_CORES
        && (owners == 0 || sharers == 1);
  }
}
