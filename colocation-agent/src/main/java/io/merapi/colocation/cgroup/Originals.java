package io.merapi.colocation.cgroup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.List;
import java.util.Optional;

/**
 * Keeps what a control file held at first in an extended attribute of that file. So it outlives the
 * agent, and goes with the cgroup. The value has a line for each of {@link Knob#withSideEffects}.
 */
final class Originals {
  private static final String ATTRIBUTE = "merapi.original";
  private static final int LONGEST = 256;

  private Originals() {}

  static Optional<List<String>> load(Cgroup cgroup, Knob knob) {
    try {
      ByteBuffer value = ByteBuffer.allocate(LONGEST);
      viewOf(cgroup, knob).read(ATTRIBUTE, value);
      List<String> lines = UTF_8.decode(value.flip()).toString().lines().toList();
      return lines.size() == knob.withSideEffects().size() ? Optional.of(lines) : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** False where the kernel has no such attributes, as before 5.7. */
  static boolean store(Cgroup cgroup, Knob knob, List<String> values) {
    try {
      viewOf(cgroup, knob).write(ATTRIBUTE, UTF_8.encode(String.join("\n", values)));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  static void forget(Cgroup cgroup, Knob knob) {
    try {
      viewOf(cgroup, knob).delete(ATTRIBUTE);
    } catch (IOException _) {
      // It was never stored, or has gone with its cgroup.
    }
  }

  private static UserDefinedFileAttributeView viewOf(Cgroup cgroup, Knob knob) {
    return Files.getFileAttributeView(
        cgroup.fileOf(knob), UserDefinedFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
  }
}
