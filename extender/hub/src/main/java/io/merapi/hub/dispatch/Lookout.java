package io.merapi.hub.dispatch;

import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.hub.member.Contact;
import io.merapi.hub.member.Copies;
import io.merapi.hub.member.Members;
import java.util.List;
import java.util.Optional;

/** Finds a Dispatch's copies in their members. */
record Lookout(Members members) {
  /** With those parts put right whose member has been registered anew under another name. */
  List<Part> partsOf(Dispatch dispatch) {
    return dispatch.getSpec().parts().stream()
        .map(part ->
            part.stage() == Part.Stage.WAITING || members.find(part.member()).isPresent()
                ? part
                : members.all().stream()
                    .filter(member ->
                        member
                            .copies()
                            .flatMap(copies -> cached(copies, dispatch, part))
                            .isPresent())
                    .findFirst()
                    .map(member -> part.foundIn(member.name()))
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

  private static Optional<Job> cached(Copies copies, Dispatch dispatch, Part part) {
    return copies
        .find(dispatch.getMetadata().getNamespace(), part.name())
        .filter(Token.of(dispatch, part)::isOn);
  }
}
