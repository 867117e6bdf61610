package io.merapi.engine.numa;

import io.merapi.engine.spec.NumaLayout;
import java.util.HashMap;
import java.util.Map;

/** Lets like nodes share their answers. */
public final class Kubelets {
  /** Nodes keep theirs, so forgetting them all costs only some sharing. */
  private static final int MOST_LAYOUTS = 256;

  private final Map<NumaLayout, Kubelet> byLayout = new HashMap<>();

  Kubelet of(NumaLayout layout) {
    if (byLayout.size() > MOST_LAYOUTS) {
      byLayout.clear();
    }
    return byLayout.computeIfAbsent(layout, Kubelet::new);
  }
}
