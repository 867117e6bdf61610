package io.merapi.server.insight;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.RateLimiter;
import io.fabric8.kubernetes.api.model.authentication.UserInfo;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Says who a caller is and what it may see. An answer of the API server holds for a while. */
public final class Viewers {
  private static final Duration MEMORY = Duration.ofSeconds(30);
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int TOKENS_IN_A_SECOND = 20;
  private static final int MOST_TOKENS = 1_000;
  private static final int MOST_RIGHTS = 100_000;
  private static final int PARALLEL_REVIEWS = 8;

  private record Question(UserInfo user, Right right) {}

  private final Reviews reviews;
  private final RateLimiter tokenReviews = RateLimiter.create(TOKENS_IN_A_SECOND);
  private final Cache<String, UserInfo> users =
      CacheBuilder.newBuilder().expireAfterWrite(MEMORY).maximumSize(MOST_TOKENS).build();
  private final Cache<Question, Boolean> rights =
      CacheBuilder.newBuilder().expireAfterWrite(MEMORY).maximumSize(MOST_RIGHTS).build();

  public Viewers(KubernetesClient client) {
    this(new LiveReviews(client));
  }

  Viewers(Reviews reviews) {
    this.reviews = reviews;
  }

  Viewer of(String token) {
    if (token.isBlank()) {
      throw Rejection.unauthenticated("give a Kubernetes token, as in Authorization: Bearer TOKEN");
    }
    UserInfo known = users.getIfPresent(token);
    return new Viewer(known == null ? review(token) : known);
  }

  /** Anyone can send a token, and the reviews are made under the account that binds pods. */
  private UserInfo review(String token) {
    if (!tokenReviews.tryAcquire(PATIENCE)) {
      throw Rejection.tooMany("too many new tokens have come; try again");
    }
    UserInfo user =
        reviews
            .userOf(token)
            .orElseThrow(() -> Rejection.unauthenticated("the cluster does not accept this token"));
    users.put(token, user);
    return user;
  }

  /** One caller. */
  final class Viewer {
    private final UserInfo user;

    private Viewer(UserInfo user) {
      this.user = user;
    }

    String name() {
      return user.getUsername();
    }

    boolean may(Right right) {
      Question question = new Question(user, right);
      Boolean allowed = rights.getIfPresent(question);
      if (allowed == null) {
        allowed = reviews.allows(user, right);
        rights.put(question, allowed);
      }
      return allowed;
    }

    void require(Right right) {
      if (!may(right)) {
        throw Rejection.forbidden("user %s may not %s".formatted(name(), right));
      }
    }

    /** Those in which it may list PodGroups, and so see jobs. */
    Set<String> openAmong(Stream<String> namespaces) {
      Stream<String> all = namespaces.distinct();
      return (may(Right.LIST_PODGROUPS)
              ? all
              : all.gather(
                      Gatherers.mapConcurrent(
                          PARALLEL_REVIEWS,
                          name ->
                              Optional.of(name).filter(_ -> may(Right.LIST_PODGROUPS.in(name)))))
                  .flatMap(Optional::stream))
          .collect(Collectors.toSet());
    }
  }
}
