package io.merapi.discovery.node;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.nvml.NvmlException;
import java.io.IOException;

/** Finds the value of one of a Node's annotations. The empty text stands for none. */
interface Probe {
  String annotation();

  /** If this throws, the annotation stays as it is. */
  String look(Node node) throws IOException, InterruptedException, NvmlException;
}
