package io.merapi.dra;

import io.merapi.dra.device.DraNames;
import io.merapi.dra.offer.SharedCards;
import io.merapi.gpu.limiter.OwnLimiter;
import io.merapi.gpu.node.NodeOptions;
import io.merapi.kube.StartupException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The flags for shares of cards. */
final class ShareOptions {
  @Option(
      names = "--shared-cards",
      paramLabel = "CARDS",
      description =
          "The cards to give out in shares: none, all, or indexes and UUIDs with commas. The node's annotation "
              + DraNames.SHARED_CARDS
              + " overrides it. Default: ${DEFAULT-VALUE}.")
  String cards = "none";

  @Option(
      names = "--shares-per-card",
      paramLabel = "NUMBER",
      description = "The most shares of one card. Default: ${DEFAULT-VALUE}.")
  int perCard = 10;

  @Option(
      names = "--limiter-library",
      paramLabel = "FILE",
      description = "Merapi's limiter. Default: the image's own.")
  Path limiterLibrary = Path.of(OwnLimiter.IN_IMAGE);

  /** Throws a {@link StartupException} for flags that make no sense. */
  void validate() {
    NodeOptions.require(
        perCard >= 1 && perCard <= 1000, "--shares-per-card must be from 1 to 1000");
    try {
      var _ = SharedCards.parse(cards);
    } catch (IllegalArgumentException invalid) {
      throw new StartupException("--shared-cards: " + invalid.getMessage());
    }
  }
}
