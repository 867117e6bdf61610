package io.merapi.mig;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.vgpu.Cut;
import io.merapi.api.vgpu.MigLayout;
import io.merapi.api.vgpu.MigProfile;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.mig.Layout;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.settings.Units;
import java.util.Optional;
import java.util.function.Function;

/** Checks that a grant names real instances, covers its request, and is charged what it takes. */
final class GrantCheck {
  private GrantCheck() {}

  /**
   * The grant of one container.
   *
   * @param layouts of the cards that are in MIG mode, by UUID
   * @throws IllegalArgumentException with words for the pod's owner
   */
  static Grant checked(
      Pod pod, String container, Survey survey, Function<String, Optional<Layout>> layouts) {
    Units units = survey.settings().units();
    Grant grant = Grant.of(pod, container, survey.node().getMetadata().getName(), units.names());
    for (Share share : grant.shares()) {
      if (survey.cards().stream().noneMatch(card -> card.uuid().equals(share.card()))) {
        throw flaw("names card %s, which this node does not have".formatted(share.card()));
      }
      Layout layout =
          layouts
              .apply(share.card())
              .orElseThrow(
                  () -> flaw("names card %s, which is not in MIG mode".formatted(share.card())));
      check(grant.request(), share, Layouts.whole(layout, units));
    }
    return grant;
  }

  private static void check(VgpuRequest request, Share share, MigLayout layout) {
    Cut cut = share.cut();
    if (cut == null) {
      throw flaw(
          "names no MIG instance on card %s, and this node serves only those"
              .formatted(share.card()));
    }
    MigProfile profile =
        layout
            .profileOf(cut)
            .orElseThrow(
                () -> flaw("names %s, which card %s cannot have".formatted(cut, share.card())));
    if (!layout.covers(profile, request)) {
      throw flaw("names %s, which is less than it asks for".formatted(cut.profile()));
    }
    Share real = layout.shareOf(share.card(), profile, cut.start());
    if (!share.equals(real)) {
      throw flaw(
          "has memory %d and %d cores, but %s has %d and %d"
              .formatted(
                  share.memory(), share.cores(), cut.profile(), real.memory(), real.cores()));
    }
  }

  private static IllegalArgumentException flaw(String words) {
    return new IllegalArgumentException("its grant " + words);
  }
}
