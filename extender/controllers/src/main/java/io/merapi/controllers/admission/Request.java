package io.merapi.controllers.admission;

import io.merapi.api.schema.Embedded;
import io.merapi.kube.http.BadRequestException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What we need of the API server's request. Objects stay raw, so that an odd one is no bad request.
 */
record Request(
    @Nullable String uid,
    @Nullable String operation,
    @Nullable String namespace,
    @Nullable JsonNode object,
    @Nullable JsonNode oldObject) {
  boolean creates() {
    return "CREATE".equals(operation);
  }

  boolean deletes() {
    return "DELETE".equals(operation);
  }

  /** The object that is to be stored, or else the one that is to be deleted. */
  Field subject() {
    return Field.of("", deletes() ? oldObject : object);
  }

  /** Throws {@link Embedded.Unreadable}. */
  <T> T subject(Class<T> type) {
    return read(subject().value(), type);
  }

  /** The object before an update. Throws {@link Embedded.Unreadable}. */
  <T> T stored(Class<T> type) {
    return read(oldObject, type);
  }

  /** Of an update, only what the stored object does not have too. */
  <T> Findings newFindings(Class<T> type, Function<T, Findings> rules) {
    Findings findings = rules.apply(subject(type));
    return creates() || findings.isEmpty() ? findings : findings.beyond(rules.apply(stored(type)));
  }

  private static <T> T read(@Nullable JsonNode json, Class<T> type) {
    if (json instanceof ObjectNode object) {
      return Embedded.read(object, type);
    }
    throw new BadRequestException("the AdmissionReview lacks an object");
  }
}
