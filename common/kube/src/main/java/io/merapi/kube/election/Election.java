package io.merapi.kube.election;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.kube.Clients;
import io.merapi.kube.Failures;
import io.merapi.kube.Loop;
import io.merapi.kube.StartupException;
import io.merapi.kube.election.Candidacy.Standing;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a Lease once it is free, and keeps it until another has it or the program ends. */
public final class Election {
  private static final Logger LOG = LoggerFactory.getLogger(Election.class);
  private static final int STEPS_IN_A_TERM = 10;

  private final LeaseStore store;
  private final Candidacy candidacy;
  private final Duration term;
  private final CountDownLatch won = new CountDownLatch(1);
  private String rival = "";
  private volatile @Nullable Long lastContact;

  /** Hears of the election on its thread, and must not block. */
  public interface Observer {
    /** Another holds the Lease, or for "" nobody, while this replica waits. */
    void rivalChanged(String holder);

    /** This replica held the Lease and no longer does. What it knows is stale, so it should end. */
    void deposed();
  }

  /**
   * Takes no part until {@link #start}.
   *
   * @param identity one that no other running process has
   * @param term how long a rival waits for a silent holder
   */
  public Election(
      KubernetesClient client, String namespace, String name, String identity, Duration term) {
    this.term = term;
    store = new LiveLeaseStore(Clients.withoutRetries(client, term.dividedBy(2)), namespace, name);
    candidacy = new Candidacy(store, identity, term, System::nanoTime);
  }

  /** False before the Lease is won, while its renewal is overdue, and once it is lost. */
  public boolean mayAct() {
    return candidacy.mayAct();
  }

  /** Whether it has seen the Lease within a term, and so knows who leads. */
  public boolean isInTouch() {
    Long last = lastContact;
    return last != null && System.nanoTime() - last < term.toNanos();
  }

  /**
   * Stands for the Lease, and gives it up when the program ends.
   *
   * @throws StartupException if the Lease may not be read or written
   */
  public void start(Observer observer) {
    try {
      step(observer);
    } catch (RuntimeException failure) {
      int code = Failures.code(failure);
      if (code == HttpURLConnection.HTTP_FORBIDDEN || code == HttpURLConnection.HTTP_NOT_FOUND) {
        throw new StartupException("cannot use " + store, failure);
      }
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::resign));
    Loop loop = new Loop("renew or read " + store, term.dividedBy(STEPS_IN_A_TERM));
    // Not virtual, so that a renewal never queues behind the work that depends on it.
    Thread.ofPlatform().name("election").daemon().start(() -> loop.run(() -> step(observer)));
  }

  public void awaitWin() throws InterruptedException {
    won.await();
  }

  private void step(Observer observer) {
    Standing before = candidacy.standing();
    candidacy.step();
    lastContact = System.nanoTime();
    Standing after = candidacy.standing();
    String holder = candidacy.holder();
    if (after == Standing.WAITING && !holder.equals(rival)) {
      rival = holder;
      LOG.info("Standing by, as {} is held by {}", store, holder.isEmpty() ? "nobody" : holder);
      observer.rivalChanged(holder);
    } else if (before == Standing.WAITING && after == Standing.HOLDING) {
      LOG.info("Took {}", store);
      observer.rivalChanged("");
      won.countDown();
    } else if (before == Standing.HOLDING && after == Standing.DEPOSED) {
      LOG.error("Lost {} to {}", store, holder.isEmpty() ? "its deletion" : holder);
      observer.deposed();
    }
  }

  private void resign() {
    try {
      candidacy.resign();
    } catch (RuntimeException failure) {
      LOG.warn("{} is left to expire: {}", store, Failures.describe(failure));
    }
  }
}
