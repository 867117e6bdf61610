package io.merapi.kube;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells apart and describes the ways in which a call fails. */
public final class Failures {
  private Failures() {}

  /** The object changed since it was read, or already exists. */
  public static boolean isConflict(Throwable failure) {
    return code(failure) == HttpURLConnection.HTTP_CONFLICT;
  }

  /** The object was deleted, whether or not another has taken its name since. */
  public static boolean isGone(Throwable failure) {
    return switch (code(failure)) {
      case HttpURLConnection.HTTP_NOT_FOUND -> true;
      case HttpURLConnection.HTTP_CONFLICT -> describe(failure).contains("UID in ");
      case 422 -> describe(failure).contains("metadata.uid");
      default -> false;
    };
  }

  /** Does a write, for which it is just as well if the object has gone. */
  public static void unlessGone(Runnable write) {
    try {
      write.run();
    } catch (KubernetesClientException failure) {
      if (!isGone(failure)) {
        throw failure;
      }
    }
  }

  /** The namespace is being deleted, so nothing more can be created in it. */
  public static boolean isNamespaceTerminating(Throwable failure) {
    return code(failure) == HttpURLConnection.HTTP_FORBIDDEN
        && describe(failure).endsWith("because it is being terminated");
  }

  /** The HTTP status that the API server answered with, or zero if it did not answer. */
  public static int code(Throwable failure) {
    return refusal(failure).map(KubernetesClientException::getCode).orElse(0);
  }

  /** One line: the API server's own words, or else those of the deepest cause. */
  public static String describe(Throwable failure) {
    String message =
        refusal(failure)
            .map(KubernetesClientException::getStatus)
            .map(status -> status.getMessage())
            .or(() ->
                causes(failure)
                    .map(Throwable::getMessage)
                    .filter(Objects::nonNull)
                    .reduce((_, deeper) -> deeper))
            .orElseGet(failure::toString);
    return message.strip().replaceAll("\\s*\\R\\s*", " ");
  }

  private static Optional<KubernetesClientException> refusal(Throwable failure) {
    return causes(failure)
        .filter(KubernetesClientException.class::isInstance)
        .map(KubernetesClientException.class::cast)
        .filter(cause -> cause.getCode() > 0)
        .findFirst();
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}
