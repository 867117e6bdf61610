package io.merapi.policy.job;

import java.util.List;
import java.util.Optional;

/**
 * A container of a {@link PodDraft}. What it is given stays text: no {@code $(NAME)} is expanded.
 */
public interface ContainerDraft {
  /** The most bytes of a variable's name and value together, beyond which Linux starts nothing. */
  int LONGEST_VARIABLE = 128 * 1024 - 2;

  String name();

  /** Its value, if the pod itself gives one. */
  Optional<String> variable(String name);

  /** It overrides the template's. */
  void setVariable(String name, String value);

  /** It is read whenever the container starts, and stays unset if the key is absent. */
  void setVariableFrom(String name, String configMap, String key);

  /** Declares a TCP port, unless it is declared. */
  void openPort(String name, int port);

  void setCommand(List<String> command);
}
