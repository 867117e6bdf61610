package io.merapi.server.consultation;

import io.merapi.kube.Failures;
import io.merapi.translate.configuration.ExtenderSettings;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * One round of calls about one picture of the cluster, between onSessionOpen and onSessionClose.
 * Sessions never overlap, so a service may keep the picture from the one to the other.
 */
final class Session implements AutoCloseable {
  static final int CONCURRENT_CALLS = 16;

  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final ExtenderSettings settings;
  private final Service service;
  private final Snapshot cluster;
  private final Requests requests;
  private final Semaphore permits = new Semaphore(CONCURRENT_CALLS, true);
  // More than one question can use up, so that a pod on which the service hangs fails no other.
  private final Patience patience = new Patience(3 * CONCURRENT_CALLS);
  private final Set<Verb> logged = ConcurrentHashMap.newKeySet();
  private volatile @Nullable CallFailure unopened;
  private volatile @Nullable CallFailure silence;
  private volatile boolean hasReplied;

  Session(ExtenderSettings settings, Service service, Snapshot cluster) {
    this.settings = settings;
    this.service = service;
    this.cluster = cluster;
    requests = new Requests(cluster);
  }

  /** The results are in the order of the items. */
  static <T, R> List<R> inParallel(Collection<T> items, Function<T, R> work) {
    return items.stream().gather(Gatherers.mapConcurrent(CONCURRENT_CALLS, work)).toList();
  }

  ExtenderSettings settings() {
    return settings;
  }

  Snapshot cluster() {
    return cluster;
  }

  Requests requests() {
    return requests;
  }

  /** A service that has missed the picture may answer wrongly, so then it is asked nothing. */
  void open() {
    CallFailure failure = tell(Verb.ON_SESSION_OPEN, requests::sessionOpen, Replies.Unread.class);
    unopened = settings.ignorable() ? null : failure;
  }

  <T> T call(Verb verb, Supplier<ObjectNode> body, Class<T> replyType) throws CallFailure {
    return call(verb, body, replyType, new Patience(1));
  }

  /** One of a run of calls that is given up together. */
  <T> T call(Verb verb, Supplier<ObjectNode> body, Class<T> replyType, Patience run)
      throws CallFailure {
    // A request that holds hundreds of nodes takes much memory.
    int weight = verb == Verb.PRIORITIZE ? CONCURRENT_CALLS / 2 : 1;
    permits.acquireUninterruptibly(weight);
    try {
      CallFailure failure = unopened;
      if (failure != null) {
        throw failure;
      }
      patience.check();
      run.check();
      return send(verb, body, replyType, run);
    } finally {
      permits.release(weight);
    }
  }

  /** Calls a verb, if it is in use, whose reply decides nothing. Returns any failure. */
  @Nullable CallFailure tell(Verb verb, Supplier<ObjectNode> body, Class<?> replyType) {
    try {
      if (settings.uses(verb)) {
        call(verb, body, replyType);
      }
      return null;
    } catch (CallFailure failure) {
      return failure;
    }
  }

  /** Why the service counts as down, or null if it does not. */
  @Nullable CallFailure outage() {
    return hasReplied ? patience.lastStraw() : silence;
  }

  @Override
  public void close() {
    tell(Verb.ON_SESSION_CLOSE, requests::sessionClose, Replies.Unread.class);
  }

  private <T> T send(Verb verb, Supplier<ObjectNode> body, Class<T> replyType, Patience run)
      throws CallFailure {
    try {
      T reply = service.call(verb, body, replyType);
      hasReplied = true;
      patience.noteReply();
      run.noteReply();
      return reply;
    } catch (CallFailure failure) {
      if (failure.isSilence()) {
        silence = failure;
      } else {
        hasReplied = true;
      }
      patience.note(failure);
      run.note(failure);
      log(verb, failure);
      throw failure;
    }
  }

  private void log(Verb verb, CallFailure failure) {
    if (logged.add(verb)) {
      Throwable cause = failure.getCause();
      LOG.warn(
          "A {} call to {} has failed: {}{}",
          verb.word(),
          settings.title(),
          failure.words(),
          cause == null ? "" : " (%s)".formatted(Replies.tidy(Failures.describe(cause))));
    }
  }
}
