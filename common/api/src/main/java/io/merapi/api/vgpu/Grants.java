package io.merapi.api.vgpu;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The format of {@link VgpuNames#GRANTS}: the shares of each container that asks for any, in the
 * order of {@link VgpuRequest#of}. Volcano writes the same, but grants nothing to sidecars.
 */
public final class Grants {
  private static final Pattern CUT =
      Pattern.compile("\\[(" + Cut.PROFILE_NAME + ")@([0-9]{1,2})-([0-9]{1,2})]");

  private Grants() {}

  public static String format(List<List<Share>> containers) {
    return containers.stream()
        .map(shares -> shares.stream().map(Grants::entry).collect(Collectors.joining()))
        .collect(Collectors.joining(";"));
  }

  /**
   * Reads the annotation. Some releases of Volcano left an empty place for a container without a
   * GPU, and such places are skipped.
   *
   * @throws IllegalArgumentException naming what is wrong with it
   */
  public static List<List<Share>> parse(String text) {
    return Fields.entries(text, ";").stream()
        .map(container -> Fields.entries(container, ":").stream().map(Grants::share).toList())
        .filter(shares -> !shares.isEmpty())
        .toList();
  }

  private static String entry(Share share) {
    String place = share.cut() == null ? "" : "[" + share.cut() + "]";
    return share.card() + place + ",NVIDIA," + share.memory() + "," + share.cores() + ":";
  }

  private static Share share(String entry) {
    List<String> fields = Fields.of(entry, 4);
    // The grant of a MIG instance names its card, and then its place in brackets.
    String named = fields.getFirst().replaceFirst("(?s)\\[.*", "");
    String card = named.strip();
    if (card.isEmpty()) {
      throw new IllegalArgumentException(Fields.quote(entry) + " names no card");
    }
    return new Share(
        card,
        Fields.count(fields.get(2), "the memory on " + Fields.quote(card)),
        Fields.count(fields.get(3), "the cores on " + Fields.quote(card)),
        cutOf(fields.getFirst().substring(named.length())));
  }

  /** Null also for Volcano's form, which names a position in a template and so no slices. */
  private static @Nullable Cut cutOf(String brackets) {
    Matcher cut = CUT.matcher(brackets);
    if (!cut.matches()) {
      return null;
    }
    int first = Integer.parseInt(cut.group(2));
    int last = Integer.parseInt(cut.group(3));
    return first <= last && last < Cut.MOST_SLICES
        ? new Cut(cut.group(1), first, last - first + 1)
        : null;
  }
}
