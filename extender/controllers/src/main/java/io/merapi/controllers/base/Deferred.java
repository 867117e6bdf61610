package io.merapi.controllers.base;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.kube.Availability;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A controller that is made only when the kinds that it needs can be watched. */
public final class Deferred implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(Deferred.class);

  private final Runnable waiting;
  private volatile @Nullable Controller controller;
  private volatile @Nullable Thread waiter;

  private Deferred(
      Facilities facilities,
      String subject,
      List<Class<? extends HasMetadata>> kinds,
      Supplier<Controller> maker) {
    waiting =
        () ->
            waiter =
                Availability.onceListable(
                    facilities.client(),
                    kinds,
                    () -> {
                      Controller made = maker.get();
                      controller = made;
                      facilities.watches().start();
                      made.start();
                      LOG.info("{} are served from now on", subject);
                    });
  }

  /**
   * The controller itself, if nothing stands in its way.
   *
   * @param subject what it serves, such as "Jobs"
   */
  public static Controller of(
      Facilities facilities,
      String subject,
      List<Class<? extends HasMetadata>> kinds,
      Supplier<Controller> maker) {
    List<String> obstacles =
        kinds.stream()
            .flatMap(kind -> Availability.obstacle(facilities.client(), kind).stream())
            .toList();
    if (obstacles.isEmpty()) {
      return maker.get();
    }
    LOG.warn("{} are not served until {}", subject, String.join(" and ", obstacles));
    return new Deferred(facilities, subject, kinds, maker);
  }

  @Override
  public void start() {
    waiting.run();
  }

  @Override
  public void close() {
    Optional.ofNullable(waiter).ifPresent(Thread::interrupt);
    Optional.ofNullable(controller).ifPresent(Controller::close);
  }
}
