package io.merapi.dra.device;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a device in a slice, which tells all about it, so that a claim can be understood
 * without a checkpoint. It has the card's UUID, because a minor can pass to another card at a
 * reboot, while the allocation stays.
 *
 * @param profile empty but for a MIG instance
 * @param start an instance's first memory slice
 */
public record DeviceName(String card, Use use, String profile, int start) {
  private static final Pattern TEXT =
      Pattern.compile(
          "gpu-(?<uuid>[0-9a-f-]{36})"
              + "(?:(?<share>-share)|-(?<profile>\\w+-\\w+)-at-(?<start>\\d{1,3}))?");

  public static DeviceName whole(String card) {
    return new DeviceName(card, Use.WHOLE, "", 0);
  }

  public static DeviceName share(String card) {
    return new DeviceName(card, Use.SHARED, "", 0);
  }

  public static DeviceName instance(String card, String profile, int start) {
    return new DeviceName(card, Use.PARTITIONED, profile, start);
  }

  /** Throws {@link IllegalArgumentException}, with words for the claim's owner. */
  public static DeviceName parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "device %s is no GPU: its DeviceClass must select by the attribute %s/type"
              .formatted(text, DraNames.NVIDIA));
    }
    String card = "GPU-" + parts.group("uuid");
    String profile = parts.group("profile");
    if (profile != null) {
      return instance(card, profile.replace('-', '.'), Integer.parseInt(parts.group("start")));
    }
    return parts.group("share") == null ? whole(card) : share(card);
  }

  @Override
  public String toString() {
    return card.toLowerCase(Locale.ROOT)
        + switch (use) {
          case WHOLE -> "";
          case SHARED -> "-share";
          case PARTITIONED -> "-" + profile.replace('.', '-') + "-at-" + start;
        };
  }
}
