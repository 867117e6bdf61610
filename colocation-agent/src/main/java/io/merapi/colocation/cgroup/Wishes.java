package io.merapi.colocation.cgroup;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What the control files should hold. Whatever is not wished for is as the kubelet left it. */
public final class Wishes {
  record File(Cgroup cgroup, Knob knob) {}

  private final Map<File, String> values = new LinkedHashMap<>();

  /** A later wish for the same file replaces an earlier one. */
  public void set(Cgroup cgroup, Knob knob, Object value) {
    values.put(new File(cgroup, knob), value.toString());
  }

  /** What the file is to hold, or else what it does. */
  public Optional<String> expected(Cgroup cgroup, Knob knob) {
    return Optional.ofNullable(values.get(new File(cgroup, knob))).or(() -> cgroup.read(knob));
  }

  Map<File, String> all() {
    return values;
  }
}
