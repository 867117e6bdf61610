package io.merapi.discovery.graph;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Where knowledge of the network comes from. */
public enum Source {
  UFM,
  IBNETDISCOVER,
  ROCE,
  LABEL,
  NVLINK;

  /** Its name in the configuration and in the label of its HyperNodes. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it tells of cables, and not of places that nodes say they are in. */
  public boolean isCabled() {
    return this != LABEL && this != NVLINK;
  }

  /** The source of this name, in any case. {@code lldp} is another name for {@code roce}. */
  public static Optional<Source> find(String id) {
    String wanted = id.equalsIgnoreCase("lldp") ? ROCE.id() : id;
    return Stream.of(values()).filter(source -> source.id().equalsIgnoreCase(wanted)).findAny();
  }

  /** Like {@link #find}, but throws an {@link IllegalArgumentException} that lists the sources. */
  public static Source parse(String id) {
    return find(id)
        .orElseThrow(() ->
            new IllegalArgumentException(
                "'%s' is not a source: use ufm, ibnetdiscover, roce, label or nvlink"
                    .formatted(id)));
  }
}
