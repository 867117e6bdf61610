package io.merapi.engine.device;

import io.merapi.engine.spec.CardCut;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import java.util.List;

/**
 * What one card carries.
 *
 * @param owners the sharers that asked for all its cores, and so for the card alone
 * @param uncut the sharers that have no MIG instance in a known place
 */
public record Load(int sharers, long memory, int cores, int owners, int uncut, Cuts cuts) {
  public static final Load NONE = new Load(0, 0, 0, 0, 0, Cuts.NONE);

  /** With one more share, or with a negative sign one fewer. */
  Load plus(CardShare share, int sign) {
    CardCut cut = share.cut();
    return new Load(
        sharers + sign,
        memory + sign * share.memory(),
        cores + sign * share.cores(),
        owners + (share.cores() == CardWish.ALL_CORES ? sign : 0),
        uncut + (cut == null ? sign : 0),
        cut == null ? cuts : cuts.plus(cut, sign));
  }

  /** With all that the other has of each amount, leaving out what it lacks. */
  Load plusSurplusOf(Load other) {
    return new Load(
        sharers + Math.max(0, other.sharers),
        memory + Math.max(0, other.memory),
        cores + Math.max(0, other.cores),
        owners + Math.max(0, other.owners),
        uncut + Math.max(0, other.uncut),
        cuts.changingBy(other.cuts));
  }

  /** How many more such containers the card takes. */
  int roomFor(CardWish.Ask ask, CardSpec card) {
    return card.isMig()
        ? new MigCard(card, this).roomFor(ask)
        : roomFor(ask.memoryOn(card), ask.cores(), card);
  }

  /** The same by amounts alone. With no cores left the card takes none at all. */
  int roomFor(long memoryOfEach, int coresOfEach, CardSpec card) {
    if (cores >= CardWish.ALL_CORES || (coresOfEach == CardWish.ALL_CORES && sharers > 0)) {
      return 0;
    }
    long room = Math.min(card.shares() - sharers, (card.memory() - memory) / memoryOfEach);
    if (coresOfEach > 0) {
      room = Math.min(room, (CardWish.ALL_CORES - cores) / coresOfEach);
    }
    return (int) Math.max(0, room);
  }

  /** The ways to serve a container that the card has room for, the best first. */
  List<CardShare> sharesFor(CardWish.Ask ask, CardSpec card) {
    return card.isMig()
        ? new MigCard(card, this).sharesFor(ask)
        : List.of(new CardShare(card.uuid(), ask.memoryOn(card), ask.cores()));
  }

  /** Whether the share, which is not counted here, is of the card's kind and has its slices. */
  boolean hasPlaceFor(CardShare share, CardSpec card) {
    return card.isMig() ? new MigCard(card, this).hasPlaceFor(share) : share.cut() == null;
  }

  /** Unlike {@link #roomFor}, this does not depend on the order in which the sharers came. */
  boolean isWithin(CardSpec card) {
    return sharers <= card.shares()
        && memory <= card.memory()
        && cores <= CardWish.ALL_CORES
        && (owners == 0 || sharers == 1);
  }
}
