package io.merapi.hub.member;

import com.google.common.base.Throwables;
import io.merapi.kube.Failures;
import java.net.HttpURLConnection;
import java.security.cert.CertificateException;
import java.util.List;
import javax.net.ssl.SSLException;

/** What a hub makes of a member. The message is empty for one that is ready. */
public record Health(State state, String message) {
  /** Only a member that does not answer at all can become lost. Any answer shows that it lives. */
  public enum State {
    CONNECTING("Connecting"),
    READY("Ready"),
    /** Its API server answers, and its Merapi does not. */
    NOT_SCHEDULING("NotScheduling"),
    UNAUTHORIZED("Unauthorized"),
    INVALID("Invalid"),
    UNREACHABLE("Unreachable"),
    LOST("Lost");

    private final String title;

    State(String title) {
      this.title = title;
    }

    @Override
    public String toString() {
      return title;
    }
  }

  static final Health READY = new Health(State.READY, "");
  static final Health CONNECTING = new Health(State.CONNECTING, "it has not been called yet");

  /** For the failure of a call to its API server. */
  static Health after(Throwable failure) {
    int code = Failures.code(failure);
    String words = Failures.describe(failure);
    if (code == HttpURLConnection.HTTP_UNAUTHORIZED) {
      return new Health(
          State.UNAUTHORIZED, "it does not accept the hub's credentials, which may have expired");
    } else if (code == HttpURLConnection.HTTP_FORBIDDEN) {
      return new Health(State.UNAUTHORIZED, words);
    } else if (code >= 400 && code < 500) {
      return new Health(State.NOT_SCHEDULING, words);
    }
    List<Throwable> causes = Throwables.getCausalChain(failure);
    boolean isOfCertificates =
        causes.stream()
            .anyMatch(cause ->
                cause instanceof CertificateException
                    || (cause instanceof SSLException
                        && String.valueOf(cause.getMessage()).contains("certificate")));
    return isOfCertificates
        ? new Health(State.UNAUTHORIZED, "a certificate is not accepted: " + words)
        : new Health(State.UNREACHABLE, words);
  }

  @Override
  public String toString() {
    return message.isEmpty() ? state.toString() : state + ": " + message;
  }
}
