package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.Metadata;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.member.Inquirer;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the hub has in mind of one Job or HyperJob. None of it needs to outlast the process. Hold
 * its lock to touch it, and never while calling a server.
 */
final class Unit {
  /** A turn that has been taken, and is yet to be stored. Its taker may be deleted meanwhile. */
  record Grant(HasMetadata taker, Wish wish, Dispatch.Spec spec) {}

  /** A member that has failed it. */
  record Shun(String why, Instant until) {}

  final Key key;
  final Instant firstSeen;
  final Map<String, Shun> shuns = new HashMap<>();

  /** Why an attempt is to be taken back. */
  final Map<Integer, String> recalls = new HashMap<>();

  /** The members that have been told of each part that has yet to start. */
  final Map<String, Inquirer> announced = new HashMap<>();

  @Nullable Workload workload;
  @Nullable Dispatch dispatch;
  @Nullable Wish wish;
  @Nullable Grant grant;
  boolean isStoringGrant;
  boolean isForgotten;

  /** What its turn is for. */
  Resources wanted = Resources.NONE;

  /** What that must be at least, since a member has counted more than the hub. */
  Resources surcharge = Resources.NONE;

  Outcome.@Nullable Refused refusal;
  @Nullable Instant refusedSince;
  @Nullable Instant askedAt;
  Bar bar = Bar.NONE;
  boolean hasGivenWay;
  Instant statusWrittenAt = Instant.EPOCH;
  String lastComplaint = "";

  private String removedDispatch = "";

  /** Why it has no turns for now. */
  enum Bar {
    NONE,
    /** No member has room, until one changes. */
    FULL,
    /** No member would have, even if it were empty. */
    HOPELESS
  }

  Unit(Key key, Instant firstSeen) {
    this.key = key;
    this.firstSeen = firstSeen;
  }

  /** A watch may be behind the answers to the hub's own writes. */
  void see(HasMetadata object, Function<HasMetadata, Workload> reader) {
    HasMetadata known = workload == null ? null : workload.object();
    if (known != null && isSame(known, object)) {
      if (isNewer(object, known)) {
        workload =
            meansTheSame(known, object)
                ? Objects.requireNonNull(workload).of(object)
                : reader.apply(object);
      }
    } else {
      workload = reader.apply(object);
    }
  }

  /**
   * For the answer to a write of the status, which may come after the object's deletion was heard
   * of.
   */
  void seeStatusOf(HasMetadata stored) {
    if (workload != null
        && isSame(workload.object(), stored)
        && isNewer(stored, workload.object())) {
      workload = workload.of(stored);
    }
  }

  void see(Dispatch stored) {
    if (!stored.getMetadata().getUid().equals(removedDispatch)
        && (dispatch == null || !isSame(dispatch, stored) || isNewer(stored, dispatch))) {
      dispatch = stored;
    }
  }

  void seeGone(HasMetadata object) {
    if (workload != null && isSame(workload.object(), object)) {
      workload = null;
      shuns.clear();
    } else if (dispatch != null && isSame(dispatch, object)) {
      removedDispatch = object.getMetadata().getUid();
      dispatch = null;
      recalls.clear();
    }
  }

  /** Null if it is being deleted, or its Dispatch is or belongs to a predecessor. */
  @Nullable Workload owner() {
    if (workload == null || workload.object().isMarkedForDeletion()) {
      return null;
    }
    return dispatch == null
            || (!dispatch.isMarkedForDeletion()
                && dispatch
                    .getSpec()
                    .workloadUid()
                    .equals(workload.object().getMetadata().getUid()))
        ? workload
        : null;
  }

  List<Part> storedParts() {
    return dispatch == null ? List.of() : dispatch.getSpec().parts();
  }

  /** With those of a turn that has been taken. */
  List<Part> parts() {
    return grant == null ? storedParts() : grant.spec().parts();
  }

  /** What was learnt for the old wish says nothing of another. */
  void wishFor(@Nullable Wish next) {
    if (!Objects.equals(next, wish)) {
      wish = next;
      surcharge = Resources.NONE;
      refusal = null;
      refusedSince = null;
      askedAt = null;
      hasGivenWay = false;
      bar = Bar.NONE;
    }
    if (grant != null && !isStoringGrant && !grant.wish().equals(next)) {
      grant = null;
    }
  }

  private static boolean isSame(HasMetadata one, HasMetadata other) {
    return one.getMetadata().getUid().equals(other.getMetadata().getUid());
  }

  /** Resource versions are numbers. */
  private static boolean isNewer(HasMetadata one, HasMetadata other) {
    return Comparator.comparingInt(String::length)
            .thenComparing(Comparator.<String>naturalOrder())
            .compare(
                one.getMetadata().getResourceVersion(), other.getMetadata().getResourceVersion())
        > 0;
  }

  private static boolean meansTheSame(HasMetadata one, HasMetadata other) {
    return Objects.equals(one.getMetadata().getGeneration(), other.getMetadata().getGeneration())
        && Metadata.annotations(one).equals(Metadata.annotations(other));
  }
}
