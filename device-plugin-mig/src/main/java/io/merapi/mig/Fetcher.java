package io.merapi.mig;

import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.Instance;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.Order;
import io.merapi.kubelet.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Gets a starting container its instances, as they are at that moment. Usually the {@link Keeper}
 * has cut them while the pod's sandbox was made.
 */
final class Fetcher {
  // The kubelet waits for 30 seconds, and then tries again without saying why.
  static final Duration USUAL_PATIENCE = Duration.ofSeconds(20);
  private static final Duration PAUSE = Duration.ofMillis(250);

  private final Cutter cutter;
  private final Keeper keeper;
  private final Duration patience;

  Fetcher(Cutter cutter, Keeper keeper, Duration patience) {
    this.cutter = cutter;
    this.keeper = keeper;
    this.patience = patience;
  }

  /** Throws {@link RefusedException} if one cannot be had, or not in time. */
  List<Instance> fetch(String podUid, List<Order> orders) {
    Instant deadline = Instant.now().plus(patience);
    FutureTask<List<Instance>> work =
        new FutureTask<>(() -> {
          List<Instance> instances = new ArrayList<>();
          for (Order order : orders) {
            instances.add(await(podUid, order, deadline));
          }
          return instances;
        });
    Thread.startVirtualThread(work);
    try {
      // A little longer, so that a cause that is known gets through.
      return work.get(patience.plusSeconds(3).toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failure) {
      throw new RefusedException(
          String.valueOf(Objects.requireNonNullElse(failure.getCause(), failure).getMessage()));
    } catch (TimeoutException _) {
      throw new RefusedException("its MIG instance is still being cut");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new RefusedException("the daemon is stopping");
    }
  }

  /** The instance of a pod that has just ended may be in the way for a moment. */
  private Instance await(String podUid, Order order, Instant deadline)
      throws MigException, InterruptedException {
    while (true) {
      try {
        return attempt(podUid, order);
      } catch (MigException failure) {
        if (!failure.isPassing() || Instant.now().isAfter(deadline)) {
          throw failure;
        }
      }
      Thread.sleep(PAUSE);
    }
  }

  private Instance attempt(String podUid, Order order) throws MigException {
    Optional<String> failure = keeper.failureOf(podUid);
    if (failure.isPresent()) {
      throw new MigException(failure.get(), false);
    }
    // A cut before that would take what a damaged checkpoint has lost for another's.
    if (keeper.finding(order.card()).map(Finding::instances).isEmpty()) {
      throw new MigException("card " + order.card() + " has not been reconciled yet", true);
    }
    return cutter.cut(order);
  }
}
