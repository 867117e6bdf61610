package io.merapi.server.load;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Quantities;
import io.merapi.kube.Failures;
import io.merapi.kube.Requests;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads an API that the API server passes on to another server. */
@FunctionalInterface
interface Aggregated {
  int LARGEST_REPLY = 64 << 20;

  /** Null if there is no such path. */
  @Nullable JsonNode get(String path) throws IOException, InterruptedException;

  static Aggregated of(KubernetesClient client) {
    return path -> {
      try {
        return Replies.parse(Requests.read(client, path, LARGEST_REPLY, Endpoint.TIMEOUT));
      } catch (KubernetesClientException failure) {
        if (Failures.code(failure) == HttpURLConnection.HTTP_NOT_FOUND) {
          return null;
        }
        throw new IOException(Failures.describe(failure), failure);
      }
    };
  }

  /** NaN for what is not a quantity. */
  static double quantityOf(JsonNode value) {
    return quantityOf(Replies.textOf(value));
  }

  static double quantityOf(String text) {
    try {
      return Quantities.exact("", text).doubleValue();
    } catch (IllegalArgumentException _) {
      return Double.NaN;
    }
  }

  /** Long ago for what is not a time, and never later than now. */
  static long timeOf(JsonNode value, long now) {
    try {
      return Math.clamp(Instant.parse(Replies.textOf(value)).toEpochMilli(), 0, now);
    } catch (DateTimeException | ArithmeticException _) {
      return 0;
    }
  }
}
