package io.merapi.policy;

import java.util.Map;

/** A node, apart from what runs on it. */
public interface NodeView {
  String name();

  Map<String, String> labels();

  Map<String, Long> allocatable();
}
