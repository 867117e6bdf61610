package io.merapi.engine.gang;

import io.merapi.engine.resource.Account;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;

/**
 * The part of a started gang's minResources that its pods have yet to ask for. A Spark driver
 * starts alone and makes its executors later: without this, drivers could fill the room that they
 * all need. Only a start that has been checked against the queue and the cluster makes a promise,
 * so that a later edit cannot claim more. A restart forgets it, which blocks nobody.
 */
final class Promise {
  private final Account account;
  private final Tally ended = new Tally();
  private Amounts declared = Amounts.NONE;
  private Amounts kept = Amounts.NONE;
  private boolean stands;
  private boolean isSuspended;

  Promise(Account account) {
    this.account = account;
  }

  Amounts declared() {
    return declared;
  }

  void declare(Amounts minResources) {
    stands &= minResources.equals(declared);
    declared = minResources;
  }

  void make() {
    stands = true;
  }

  /**
   * Nothing is kept for a gang that has no pod on a node, so a trial that evicts it sees that freed
   * too.
   */
  void suspend(boolean suspended) {
    if (suspended != isSuspended) {
      isSuspended = suspended;
      account.add(kept, suspended ? -1 : 1);
    }
  }

  void countEnded(Amounts request, int sign) {
    ended.add(request, sign);
  }

  /**
   * Returns whether the amount kept back changed.
   *
   * @param running whether the gang's minimum holds room, and it has a use for more
   * @param settled whether all that it holds is bound
   */
  boolean renew(boolean running, boolean settled, Tally held) {
    Amounts unclaimed = declared.beyond(held).beyond(ended);
    // A gang that has once had all that it declared keeps nothing back as it winds down.
    stands &= running && !(settled && unclaimed.isEmpty());
    Amounts next = stands ? unclaimed : Amounts.NONE;
    if (next.equals(kept)) {
      return false;
    }
    kept = next;
    account.set(isSuspended ? Amounts.NONE : kept);
    return true;
  }
}
