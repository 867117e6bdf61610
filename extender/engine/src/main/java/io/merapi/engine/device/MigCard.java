package io.merapi.engine.device;

import io.merapi.engine.spec.CardCut;
import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;

/** What can still be cut from one card in MIG mode, under one load, and where. */
final class MigCard {
  /** More than a card has places for one profile, so one larger place outweighs all smaller. */
  private static final double STEP_BETWEEN_PROFILES = 32;

  private final CardSpec card;
  private final CardLayout layout;
  private final Load load;

  /** A bit for each memory slice that is not to be had. */
  private final int taken;

  MigCard(CardSpec card, Load load) {
    this.card = card;
    this.layout = Objects.requireNonNull(card.layout());
    this.load = load;
    this.taken = card.blocked() | (load.uncut() > 0 ? allSlices() : load.cuts().slices());
  }

  /** How many more such containers it takes. */
  int roomFor(CardWish.Ask ask) {
    CardProfile profile = layout.profileFor(ask);
    return profile == null ? 0 : roomFor(profile);
  }

  /** Whether the share is of the profile that the container gets, in a place that profile has. */
  boolean suits(CardShare share, CardWish.Ask ask) {
    CardProfile profile = layout.profileFor(ask);
    CardCut cut = share.cut();
    return profile != null
        && cut != null
        && profile.starts().contains(cut.start())
        && share.equals(profile.shareOf(card, cut.start()));
  }

  /** Whether the share's slices are free, and the geometries allow it beside the others. */
  boolean hasPlaceFor(CardShare share) {
    CardCut cut = share.cut();
    return cut != null
        && (cut.slices() & taken) == 0
        && layout.profiles().stream()
            .anyMatch(profile -> profile.name().equals(cut.profile()) && allowance(profile) > 0);
  }

  /**
   * The places for a container that it has room for, first the one that keeps the largest profiles
   * possible. One stands for all that leave as many places for each profile: a card's places nest,
   * so those leave mirror images of each other.
   */
  List<CardShare> sharesFor(CardWish.Ask ask) {
    record Way(CardShare share, double worth, double worthOfPlaces) {}
    CardProfile profile = Objects.requireNonNull(layout.profileFor(ask));
    Set<Double> seen = new HashSet<>();
    return profile.starts().stream()
        .filter(start -> (CardCut.slicesOf(start, profile.size()) & taken) == 0)
        .map(start -> {
          CardShare share = profile.shareOf(card, start);
          MigCard after = with(share);
          return new Way(share, after.worth(after::roomFor), after.worth(after::placesFor));
        })
        .filter(way -> seen.add(way.worthOfPlaces()))
        .sorted(
            Comparator.comparingDouble(Way::worth)
                .thenComparingDouble(Way::worthOfPlaces)
                .reversed())
        .map(Way::share)
        .toList();
  }

  /** What the container costs in its best place. Ruling out a larger profile always costs more. */
  double lossBy(CardWish.Ask ask) {
    MigCard after = with(sharesFor(ask).getFirst());
    return worth(this::roomFor) - after.worth(after::roomFor);
  }

  int freeSlices() {
    return Integer.bitCount(~taken & allSlices());
  }

  /** How many more of the profile the free slices hold. */
  int placesFor(CardProfile profile) {
    int places = 0;
    int filled = taken;
    for (int start : profile.starts()) {
      int slices = CardCut.slicesOf(start, profile.size());
      if ((slices & filled) == 0) {
        filled |= slices;
        places++;
      }
    }
    return places;
  }

  /** How many more of the profile the card's shares, memory and cores hold. */
  int amountsRoomFor(CardProfile profile) {
    return load.roomFor(Math.max(1, profile.memory()), profile.cores(), card);
  }

  private int roomFor(CardProfile profile) {
    int room = Math.min(placesFor(profile), amountsRoomFor(profile));
    return room == 0 ? 0 : Math.min(room, allowance(profile));
  }

  /** How many more of the profile the card may have, wherever they go. */
  private int allowance(CardProfile profile) {
    int now = allowance(profile, load.cuts().byProfileNow());
    return load.cuts().changes().isEmpty()
        ? now
        : Math.min(now, allowance(profile, load.cuts().byProfileLater()));
  }

  private int allowance(CardProfile profile, Map<String, Integer> held) {
    int most = layout.geometries().isEmpty() ? profile.most() : 0;
    for (Map<String, Integer> geometry : layout.geometries()) {
      int count = geometry.getOrDefault(profile.name(), 0);
      if (count > most && isWithin(geometry, held)) {
        most = count;
      }
    }
    return Math.max(0, Math.min(most, profile.most()) - held.getOrDefault(profile.name(), 0));
  }

  private static boolean isWithin(Map<String, Integer> geometry, Map<String, Integer> held) {
    return held.entrySet().stream()
        .allMatch(count -> count.getValue() <= geometry.getOrDefault(count.getKey(), 0));
  }

  /** The counts as the digits of one number, with the largest profile's first. */
  private double worth(ToIntFunction<CardProfile> count) {
    double worth = 0;
    for (CardProfile profile : layout.profiles()) {
      worth = worth / STEP_BETWEEN_PROFILES + count.applyAsInt(profile);
    }
    return worth;
  }

  private MigCard with(CardShare share) {
    return new MigCard(card, load.plus(share, 1));
  }

  private int allSlices() {
    return CardCut.slicesOf(0, layout.slices());
  }
}
