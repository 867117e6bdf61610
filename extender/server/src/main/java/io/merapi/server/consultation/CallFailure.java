package io.merapi.server.consultation;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call that brought no usable reply. The message ends up in statuses, so it is the same for each
 * call that fails in the same way.
 */
final class CallFailure extends Exception {
  /** How it failed. The names are those of the metric's label. */
  enum Kind {
    UNREACHABLE,
    TIMEOUT,
    STATUS,
    OVERSIZED,
    MALFORMED,
    /** The reply was an error message. */
    ERROR,
    /** The request could not be made. */
    UNSENT
  }

  private final Kind kind;

  CallFailure(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  CallFailure(Kind kind, String message) {
    this(kind, message, null);
  }

  static CallFailure ofReload() {
    return new CallFailure(Kind.UNSENT, "the configuration has changed");
  }

  Kind kind() {
    return kind;
  }

  /** Whether the service may be down, and not merely at a loss with this request. */
  boolean isSilence() {
    return kind == Kind.UNREACHABLE || kind == Kind.TIMEOUT;
  }

  String words() {
    return Objects.requireNonNull(getMessage());
  }
}
