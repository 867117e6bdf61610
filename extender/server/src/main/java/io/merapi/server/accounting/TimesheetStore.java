package io.merapi.server.accounting;

import io.merapi.server.Shelf;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the timesheet in a ConfigMap. What it cannot read there, it never overwrites. */
public final class TimesheetStore {
  /** A ConfigMap holds 1 MiB. */
  private static final int MOST_BYTES = 1_000_000;

  private final @Nullable Shelf shelf;
  private final int mostBytes;

  /** The stored text that could not be read. */
  private @Nullable String unreadable;

  private volatile @Nullable String trouble;

  /** With no shelf, nothing is stored. */
  public TimesheetStore(@Nullable Shelf shelf) {
    this(shelf, MOST_BYTES);
  }

  TimesheetStore(@Nullable Shelf shelf, int mostBytes) {
    this.shelf = shelf;
    this.mostBytes = mostBytes;
    trouble =
        shelf == null
            ? "GPU-hours count from the extender's last start, as it has no --gpu-hours-configmap"
            : null;
  }

  /** Why the totals may be incomplete, or null. */
  @Nullable String trouble() {
    return trouble;
  }

  Timesheet restore(Instant now) {
    String text = shelf == null ? null : shelf.read().orElse(null);
    try {
      if (text != null) {
        return TimesheetFormat.read(text);
      }
    } catch (IllegalArgumentException failure) {
      unreadable = text;
      warn(
          "UnreadableGpuHours",
          "the stored GPU-hours are neither used nor overwritten, as %s: mend them and restart the extender, or delete %s"
              .formatted(failure.getMessage(), shelf));
    }
    return new Timesheet(now, Map.of(), List.of());
  }

  /** Folds the sheet until it fits. */
  String fit(Timesheet sheet) {
    String text = "";
    for (Grain grain : Grain.FINEST_FIRST) {
      sheet.fold(grain);
      text = TimesheetFormat.write(sheet);
      if (fits(text)) {
        return text;
      }
    }
    while (!fits(text) && sheet.forgetOldest()) {
      text = TimesheetFormat.write(sheet);
      warn(
          "GpuHoursTooLarge", "a ConfigMap holds 1 MiB, so the oldest GPU-hours have been dropped");
    }
    return text;
  }

  void write(String text) {
    if (shelf == null || (unreadable != null && shelf.read().isPresent())) {
      return;
    }
    shelf.write(text);
    if (unreadable != null) {
      unreadable = null;
      trouble = null;
    }
  }

  private boolean fits(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length <= mostBytes;
  }

  private void warn(String reason, String message) {
    if (shelf != null && !message.equals(trouble)) {
      trouble = message;
      shelf.warn(reason, message);
    }
  }
}
