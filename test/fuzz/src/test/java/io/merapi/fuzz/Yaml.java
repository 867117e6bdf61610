package io.merapi.fuzz;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;

/** Makes objects from a fuzzer's text, as the API server and its client would. */
public final class Yaml {
  private static final KubernetesSerialization READER = new KubernetesSerialization();

  private Yaml() {}

  /** Empty for text that the library refuses, which would never reach a parser of ours. */
  public static <T> Optional<T> read(String text, Class<T> type) {
    try {
      return Optional.ofNullable(READER.unmarshal(text, type));
    } catch (RuntimeException | StackOverflowError _) {
      return Optional.empty();
    }
  }
}
