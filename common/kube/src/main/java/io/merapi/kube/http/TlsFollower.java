package io.merapi.kube.http;

import io.merapi.kube.Failures;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on each change of the TLS files. While they are unusable, the last good ones stay. */
final class TlsFollower {
  private static final Logger LOG = LoggerFactory.getLogger(TlsFollower.class);
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private TlsFollower() {}

  /** The thread ends when it is interrupted. */
  static Thread start(
      Tls tls, Tls.@Nullable Contents loaded, Function<Tls.Contents, Future<?>> load) {
    return Thread.startVirtualThread(() -> follow(tls, loaded, load));
  }

  private static void follow(
      Tls tls, Tls.@Nullable Contents loaded, Function<Tls.Contents, Future<?>> load) {
    Tls.Contents seen = loaded;
    String lastProblem = "";
    while (true) {
      try {
        Thread.sleep(PERIOD);
        Tls.Contents current = tls.read();
        if (!current.equals(seen)) {
          EventLoops.join(load.apply(current));
          seen = current;
          LOG.info("Loaded the new certificates of {}", tls.origin());
        }
        lastProblem = "";
      } catch (InterruptedException _) {
        return;
      } catch (RuntimeException failure) {
        String problem = Failures.describe(failure);
        if (!problem.equals(lastProblem)) {
          LOG.warn("Keeping the last good certificate of {}: {}", tls.origin(), problem);
        }
        lastProblem = problem;
      }
    }
  }
}
