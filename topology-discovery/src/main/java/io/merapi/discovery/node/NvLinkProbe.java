package io.merapi.discovery.node;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.gpu.driver.GpuOperator;
import io.merapi.gpu.host.MissingException;
import io.merapi.nvml.Fabric;
import io.merapi.nvml.Nvml;
import io.merapi.nvml.NvmlException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the cards for their NVLink domain. It holds the driver only meanwhile. */
final class NvLinkProbe implements Probe {
  private static final Logger LOG = LoggerFactory.getLogger(NvLinkProbe.class);

  private final Supplier<Path> library;

  /** The supplier throws a {@link MissingException} while there is no driver. */
  NvLinkProbe(Supplier<Path> library) {
    this.library = library;
  }

  @Override
  public String annotation() {
    return Names.NVLINK_DOMAIN;
  }

  /** While the driver is replaced or the cards register, the node stays where it was. */
  @Override
  public String look(Node node) throws NvmlException {
    String published = Metadata.annotation(node, annotation()).orElse("");
    if (GpuOperator.pause(Metadata.labels(node)).isPresent()) {
      return published;
    }
    try (Nvml nvml = Nvml.open(library.get().toString())) {
      List<Optional<Fabric>> cards = cards(nvml);
      if (cards.stream()
          .flatMap(Optional::stream)
          .anyMatch(card -> card.state() != Fabric.State.COMPLETED)) {
        return published;
      }
      Set<String> domains =
          cards.stream()
              .map(card -> card.flatMap(Fabric::domain).orElse(""))
              .collect(Collectors.toSet());
      if (domains.size() > 1) {
        LOG.warn(
            "The node is in no NVLink domain, since its cards are not all in one: {}", domains);
      }
      return domains.size() == 1 ? domains.iterator().next() : "";
    } catch (MissingException _) {
      return published; // Most nodes of a cluster have no cards, which is not worth an event.
    }
  }

  /** Those that answer, so that one card that has failed does not hide the others. */
  private static List<Optional<Fabric>> cards(Nvml nvml) throws NvmlException {
    List<Optional<Fabric>> cards = new ArrayList<>();
    int count = nvml.deviceCount();
    for (int index = 0; index < count; index++) {
      try {
        cards.add(nvml.device(index).fabric());
      } catch (NvmlException failure) {
        if (cards.isEmpty() && index == count - 1) {
          throw failure;
        }
      }
    }
    return cards;
  }
}
