package io.merapi.discovery.configuration;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code config} of one source. */
public sealed interface Settings {
  /**
   * How to reach UFM.
   *
   * @param endpoint without a slash at its end
   * @param caBundle certificates in PEM, or empty
   * @param timeout for one request, from connecting to the last byte
   * @param mostBytes for all the pages of one reading
   */
  record Ufm(
      URI endpoint,
      SecretName secret,
      String caBundle,
      boolean insecureSkipVerify,
      Duration timeout,
      int retries,
      int pageSize,
      long mostBytes)
      implements Settings {}

  /**
   * Where to get a dump.
   *
   * @param file a saved dump, or null to run the program
   * @param arguments for the program
   */
  record Ibnetdiscover(@Nullable Path file, List<String> arguments, Duration timeout)
      implements Settings {}

  /** For each type of topology its label keys, top tier first. */
  record Labels(Map<String, List<String>> types) implements Settings {}

  /**
   * What counts of LLDP.
   *
   * @param interfaces a regular expression for the whole names of the nodes' ports that count
   * @param switchDumps a folder with what the switches themselves see, if there is one
   */
  record Roce(String interfaces, @Nullable Path switchDumps) implements Settings {}

  /** There is nothing to set. */
  record NvLink() implements Settings {}

  /** Where credentials are kept. */
  record SecretName(String namespace, String name) {
    @Override
    public String toString() {
      return namespace + "/" + name;
    }
  }
}
