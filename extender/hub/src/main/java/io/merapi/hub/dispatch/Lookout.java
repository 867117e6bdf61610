package io.merapi.hub.dispatch;

import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.hub.member.Contact;
import io.merapi.hub.member.Copies;
import io.merapi.hub.member.Member;
import io.merapi.hub.member.Members;
import java.util.List;
import java.util.Optional;

/** Finds a Dispatch's copies in their members. */
record Lookout(Members members) {
  /** With those parts put right whose member has been registered anew under another name. */
  List<Part> partsOf(Dispatch dispatch) {
    return dispatch.getSpec().parts().stream()
        .map(part ->
            part.stage() == Part.Stage.WAITING || isIn(part.member(), dispatch, part)
                ? part
                : members.all().stream()
                    .map(Member::name)
                    .filter(member -> isIn(member, dispatch, part))
                    .findFirst()
                    .map(part::foundIn)
                    .orElse(part))
        .toList();
  }

  /**
   * A watch may be behind, so the member itself is asked before a copy is taken for gone.
   *
   * @param isAtStake whether the part is to be withdrawn unless it has started, for which the same
   *     holds
   */
  Sighting sight(Dispatch dispatch, Part part, boolean isAtStake) {
    if (part.stage() == Part.Stage.WAITING) {
      return Sighting.NOWHERE;
    }
    Copies copies = members.copiesIn(part.member()).orElse(null);
    if (copies == null) {
      boolean isLost = members.contactWith(part.member()) == Contact.LOST;
      return new Sighting(
          isLost ? Contact.LOST : Contact.SILENT,
          null,
          null,
          isLost ? members.timeLost(part.member()).orElse(null) : null);
    }
    if (isUnaccountedFor(dispatch.getMetadata().getNamespace(), part)) {
      return new Sighting(Contact.SILENT, null, null, null);
    }
    Optional<Job> copy = cached(copies, dispatch, part);
    boolean isMissed =
        copy.isEmpty()
            && !part.hasFinished()
            && (!part.awaitsItsStart() || part.stoppedIn() != null);
    boolean asks =
        isAtStake || isMissed || (copy.isEmpty() && part.stage() == Part.Stage.WITHDRAWING);
    if (asks) {
      copy =
          copies
              .fetch(dispatch.getMetadata().getNamespace(), part.name())
              .filter(Token.of(dispatch, part)::isOn);
    }
    Optional<PodGroup> group = copy.flatMap(asks ? copies::fetchGroupOf : copies::groupOf);
    return new Sighting(Contact.CONNECTED, copy.orElse(null), group.orElse(null), null);
  }

  boolean isUnaccountedFor(String namespace, Part part) {
    return part.stage() == Part.Stage.STARTED
        && !part.hasFinished()
        && members
            .copiesIn(part.member())
            .filter(copies -> copies.cannotAccountFor(namespace, part.name()))
            .isPresent();
  }

  private boolean isIn(String member, Dispatch dispatch, Part part) {
    return members.copiesIn(member).flatMap(copies -> cached(copies, dispatch, part)).isPresent();
  }

  private static Optional<Job> cached(Copies copies, Dispatch dispatch, Part part) {
    return copies
        .find(dispatch.getMetadata().getNamespace(), part.name())
        .filter(Token.of(dispatch, part)::isOn);
  }
}
