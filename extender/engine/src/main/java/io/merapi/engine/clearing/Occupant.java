package io.merapi.engine.clearing;

import io.merapi.engine.cluster.Pod;
import java.util.List;

/** Pods that leave together or not at all. Two occupants may have pods in common. */
public interface Occupant {
  List<Pod> pods();
}
