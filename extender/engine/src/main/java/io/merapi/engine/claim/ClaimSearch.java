package io.merapi.engine.claim;

import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds devices for one pod's claims on one node. Like kube-scheduler, it takes the first way in
 * the order of requests, alternatives and devices, so its answer is a forecast of that one's.
 */
final class ClaimSearch {
  /** The API's limit for one claim. */
  private static final int MOST_DEVICES = 32;

  /** Claims that take more looks at devices than this count as not fitting. */
  private static final int MOST_LOOKS = 100_000;

  /** A search that takes no more is cheaper to repeat than to remember. */
  private static final int FEW_LOOKS = 500;

  private record Turn(int claim, ClaimWish.Request request) {}

  private final Devices devices;
  private final Draft draft;
  private final ClaimWish wish;
  private final List<ClaimWish.Claim> claims;
  private final List<Turn> turns = new ArrayList<>();
  private int looksLeft = FEW_LOOKS;

  ClaimSearch(Devices devices, Draft draft, ClaimWish wish) {
    this.devices = devices;
    this.draft = draft;
    this.wish = wish;
    this.claims = wish.claims();
  }

  /** One allocation for each claim, or null. */
  @Nullable List<Allocation> run() {
    for (int index = 0; index < claims.size(); index++) {
      List<DeviceHolding> settled = draft.holdingsOf(claims.get(index));
      if (settled == null) {
        for (ClaimWish.Request request : claims.get(index).requests()) {
          turns.add(new Turn(index, request));
        }
      } else if (!devices.reach(settled)) {
        return null;
      }
    }
    // A late request that cannot be met would otherwise be tried beside every choice for the
    // others.
    boolean hasAChance =
        turns.stream()
            .skip(1)
            .allMatch(turn ->
                turn.request.alternatives().stream()
                    .anyMatch(ask -> hasEnough(devices, draft, ask)));
    return hasAChance && (serve(0) || (looksLeft <= 0 && serveByPrecedent()))
        ? IntStream.range(0, claims.size()).mapToObj(this::allocationOf).toList()
        : null;
  }

  /** Whether there are as many devices as the ask needs that could each be had. */
  static boolean hasEnough(Devices devices, Draft draft, ClaimWish.Ask ask) {
    return open(devices, draft, ask).size() >= countOf(devices, ask);
  }

  static int countOf(Devices devices, ClaimWish.Ask ask) {
    return ask.count() == ClaimWish.Ask.ALL
        ? Math.max(1, devices.suitedTo(ask).size())
        : ask.count();
  }

  private static List<DeviceSpec> open(Devices devices, Draft draft, ClaimWish.Ask ask) {
    return devices.suitedTo(ask).stream().filter(device -> draft.hasRoom(device, ask)).toList();
  }

  private boolean serveByPrecedent() {
    List<Precedents.Step> steps =
        devices.precedents().recall(wish, devices, draft, this::searchAtLength);
    steps.forEach(step -> draft.add(step.claim(), step.ask(), devices.all().get(step.device())));
    return !steps.isEmpty();
  }

  private List<Precedents.Step> searchAtLength() {
    looksLeft = MOST_LOOKS;
    if (!serve(0)) {
      return List.of();
    }
    List<Precedents.Step> steps =
        draft.picks().stream()
            .map(pick ->
                new Precedents.Step(pick.claim(), pick.ask(), devices.all().indexOf(pick.device())))
            .toList();
    draft.undoTo(0);
    return steps;
  }

  private boolean serve(int turn) {
    if (turn == turns.size()) {
      return true;
    }
    int claim = turns.get(turn).claim;
    for (ClaimWish.Ask ask : turns.get(turn).request.alternatives()) {
      int count = countOf(devices, ask);
      looksLeft -= devices.suitedTo(ask).size();
      if (looksLeft > 0
          && count <= MOST_DEVICES - picksOf(claim).count()
          && choose(turn, ask, open(devices, draft, ask), count)) {
        return true;
      }
    }
    return false;
  }

  private boolean choose(int turn, ClaimWish.Ask ask, List<DeviceSpec> open, int missing) {
    if (missing == 0) {
      return serve(turn + 1);
    }
    int claim = turns.get(turn).claim;
    int mark = draft.picks().size();
    for (int index = 0; index <= open.size() - missing && looksLeft-- > 0; index++) {
      DeviceSpec device = open.get(index);
      if (draft.hasRoom(device, ask) && agrees(claim, ask, device)) {
        draft.add(claim, ask, device);
        if (choose(turn, ask, open.subList(index + 1, open.size()), missing - 1)) {
          return true;
        }
        draft.undoTo(mark);
      }
    }
    return false;
  }

  private boolean agrees(int claim, ClaimWish.Ask ask, DeviceSpec device) {
    return claims.get(claim).constraints().stream()
        .filter(constraint -> constraint.asks().contains(ask.name()))
        .allMatch(constraint -> {
          Object value = device.attributes().get(constraint.attribute());
          return value != null
              && picksOf(claim)
                  .filter(pick -> constraint.asks().contains(pick.ask().name()))
                  .map(pick -> pick.device().attributes().get(constraint.attribute()))
                  .allMatch(other -> value.equals(other) != constraint.distinct());
        });
  }

  private Allocation allocationOf(int claim) {
    List<DeviceHolding> settled = draft.holdingsOf(claims.get(claim));
    if (settled != null) {
      return new Allocation(settled, Resources.NONE, true);
    }
    List<Draft.Pick> picks = picksOf(claim).filter(pick -> pick.ask().takes()).toList();
    return new Allocation(
        picks.stream().map(Draft.Pick::holding).toList(),
        picks.stream()
            .map(pick -> pick.ask().rule().chargeFor(pick.device()))
            .reduce(Resources.NONE, Resources::plus),
        true);
  }

  private Stream<Draft.Pick> picksOf(int claim) {
    return draft.picks().stream().filter(pick -> pick.claim() == claim);
  }
}
