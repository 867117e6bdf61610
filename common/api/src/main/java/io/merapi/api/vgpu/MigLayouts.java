package io.merapi.api.vgpu;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The format of {@link VgpuNames#MIG_LAYOUTS}: this record as JSON, with every field present.
 *
 * @param groups one for each group of like cards
 * @param blocked by UUID, the memory slices that are under instances which the daemon did not
 *     create, or which linger busy after their pod. They can overlap grants that still stand
 */
public record MigLayouts(List<MigLayout> groups, Map<String, List<Integer>> blocked) {
  public static final MigLayouts NONE = new MigLayouts(List.of(), Map.of());

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .changeDefaultNullHandling(_ -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  /** Sorts the cards, so that equal layouts are written alike. */
  public MigLayouts {
    blocked = new TreeMap<>(blocked);
  }

  public Optional<MigLayout> of(String card) {
    return groups.stream().filter(group -> group.cards().contains(card)).findFirst();
  }

  public String format() {
    return JSON.writeValueAsString(this);
  }

  /**
   * Reads the annotation.
   *
   * @throws IllegalArgumentException naming what is wrong with it
   */
  public static MigLayouts parse(String text) {
    MigLayouts layouts;
    try {
      layouts = JSON.readValue(text, MigLayouts.class);
    } catch (JacksonException garbled) {
      throw new IllegalArgumentException(garbled.getOriginalMessage(), garbled);
    }
    if (layouts == null || layouts.groups.size() > Card.MOST_ON_A_NODE) {
      throw new IllegalArgumentException(
          "it is not an object with at most " + Card.MOST_ON_A_NODE + " groups");
    }
    layouts.groups.forEach(MigLayout::check);
    layouts.blocked.forEach((card, slices) -> {
      if (slices.stream().anyMatch(slice -> slice < 0 || slice >= Cut.MOST_SLICES)) {
        throw new IllegalArgumentException(
            "the blocked slices of %s are not all from 0 to %d"
                .formatted(Fields.quote(card), Cut.MOST_SLICES - 1));
      }
    });
    return layouts;
  }
}
