package io.merapi.engine.claim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceSpec;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How long searches have ended. A hard claim then costs one search for all like nodes, where it
 * would hold up the engine with one for each node at every change.
 */
final class Precedents {
  private static final int MOST_KEPT = 8192;

  /** A pick, with its device's place among those of the node. */
  record Step(int claim, ClaimWish.Ask ask, int device) {}

  private record Question(ClaimWish wish, UUID situation) {}

  private final LinkedHashMap<Question, List<Step>> answers = new LinkedHashMap<>(16, 0.75f, true);

  /** The steps that serve the wish on top of an empty draft, or none if it cannot be served. */
  List<Step> recall(ClaimWish wish, Devices devices, Draft draft, Supplier<List<Step>> search) {
    List<Step> steps =
        answers.computeIfAbsent(
            new Question(wish, digest(wish, devices, draft)), _ -> search.get());
    if (answers.size() > MOST_KEPT) {
      answers.pollFirstEntry();
    }
    return steps;
  }

  /** All that a search reads. Names and values differ among like nodes, and so become numbers. */
  private static UUID digest(ClaimWish wish, Devices devices, Draft draft) {
    Map<@Nullable Object, Integer> numbers = new HashMap<>();
    Function<@Nullable Object, Integer> numberOf =
        value -> value == null ? -1 : numbers.computeIfAbsent(value, _ -> numbers.size());
    List<String> attributes =
        wish.claims().stream()
            .flatMap(claim -> claim.constraints().stream())
            .map(ClaimWish.Constraint::attribute)
            .distinct()
            .toList();
    IdentityHashMap<DeviceSpec, Integer> places = new IdentityHashMap<>();
    StringBuilder text = new StringBuilder();
    for (DeviceSpec device : devices.all()) {
      places.put(device, places.size());
      text.append(draft.useOf(device)).append(device.shareable() ? device.capacity() : "whole");
      text.append(attributes.stream().map(device.attributes()::get).map(numberOf).toList());
      new TreeMap<>(device.counters())
          .forEach((name, needed) ->
              text.append(List.of(numberOf.apply(name), needed, draft.leftOf(name))));
    }
    wish.asks()
        .forEach(ask -> text.append(devices.suitedTo(ask).stream().map(places::get).toList()));
    wish.claims().forEach(claim -> text.append(draft.holdingsOf(claim) == null));
    return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8));
  }
}
