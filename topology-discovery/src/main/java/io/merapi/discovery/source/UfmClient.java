package io.merapi.discovery.source;

import io.merapi.discovery.configuration.Settings;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.reader.BadInputException;
import io.merapi.discovery.reader.UfmPorts;
import io.merapi.kube.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One reading of all ports from UFM's REST API. */
final class UfmClient {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final int TOO_MANY_REQUESTS = 429;

  private final Settings.Ufm settings;
  private final UfmLogin login;
  private final @Nullable SSLSocketFactory sockets;
  private long bytesRead;

  /** An answer that would be the same if we asked again. */
  private static final class RefusedException extends IOException {
    final int status;

    RefusedException(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  private record Reply(UfmPorts.Page page, long checksum) {}

  UfmClient(Settings.Ufm settings, UfmLogin login) {
    this.settings = settings;
    this.login = login;
    String bundle = (settings.caBundle() + "\n" + login.caBundle()).strip();
    if (settings.insecureSkipVerify()) {
      sockets = Trust.anyone();
    } else {
      sockets = bundle.isEmpty() ? null : Trust.only(bundle);
    }
  }

  /** A try that fails starts again at the first page, since it may have left half a page behind. */
  Fabric read() throws IOException, InterruptedException {
    for (int retries = 0; ; retries++) {
      try {
        return readAll();
      } catch (IOException | BadInputException failure) {
        if (retries == settings.retries() || isLasting(failure)) {
          // Without its cause, whose message has not been concealed.
          throw new IOException(login.concealIn(settings.endpoint() + ": " + describe(failure)));
        }
      }
      Thread.sleep(FIRST_PAUSE.multipliedBy(1L << retries));
    }
  }

  private static boolean isLasting(Exception failure) {
    return failure instanceof RefusedException || isDistrust(failure);
  }

  private static boolean isDistrust(Exception failure) {
    return failure.getCause() instanceof CertificateException;
  }

  private static String describe(Exception failure) {
    String words = Failures.describe(failure);
    return switch (failure) {
      case BadInputException _ -> "its reply cannot be used: " + words;
      case UnknownHostException _ -> "its name is not known to DNS";
      default ->
          isDistrust(failure) ? "its certificate is not trusted, see caBundle: " + words : words;
    };
  }

  private Fabric readAll() throws IOException, InterruptedException {
    bytesRead = 0;
    var ports = new UfmPorts();
    if (settings.pageSize() == 0 || !readPages(ports)) {
      get("", ports);
    }
    return ports.fabric();
  }

  /** False if this UFM does not take the parameters of paging. */
  private boolean readPages(UfmPorts ports) throws IOException, InterruptedException {
    Reply first;
    try {
      first = getPage(1, ports);
    } catch (RefusedException refusal) {
      if (refusal.status == HttpURLConnection.HTTP_BAD_REQUEST) {
        return false;
      }
      throw refusal;
    }
    OptionalLong total = first.page().total();
    long rows = first.page().rows();
    Reply last = first;
    for (int number = 2;
        total.isPresent() ? rows < total.getAsLong() : last.page().rows() == settings.pageSize();
        number++) {
      last = getPage(number, ports);
      if (last.page().rows() == 0 || last.checksum() == first.checksum()) {
        break; // It has no more, or gives the same whichever page is asked for.
      }
      if (!last.page().total().equals(total)) {
        throw new IOException("its list of ports changed between two pages");
      }
      rows += last.page().rows();
    }
    if (rows < total.orElse(0)) {
      throw new IOException("it gave only %d of its %d ports".formatted(rows, total.getAsLong()));
    }
    return true;
  }

  private Reply getPage(int number, UfmPorts ports) throws IOException, InterruptedException {
    return get("?page_number=%d&rpp=%d".formatted(number, settings.pageSize()), ports);
  }

  private Reply get(String query, UfmPorts ports) throws IOException, InterruptedException {
    HttpURLConnection connection =
        open(URI.create(settings.endpoint() + login.api() + "/resources/ports" + query));
    return TimeLimit.call(
        settings.timeout(),
        "the request",
        () -> {
          try {
            requireOk(connection.getResponseCode());
            return parse(connection.getInputStream(), ports);
          } finally {
            connection.disconnect();
          }
        });
  }

  private HttpURLConnection open(URI address) throws IOException {
    var connection = (HttpURLConnection) address.toURL().openConnection();
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Authorization", login.header());
    connection.setRequestProperty("Accept", "application/json");
    // Or the JDK would go on reading a reply that we have given up, to use its connection again.
    connection.setRequestProperty("Connection", "close");
    if (connection instanceof HttpsURLConnection secure && sockets != null) {
      secure.setSSLSocketFactory(sockets);
      if (settings.insecureSkipVerify()) {
        secure.setHostnameVerifier((_, _) -> true);
      }
    }
    return connection;
  }

  private void requireOk(int status) throws IOException {
    String answer = "it answered HTTP " + status;
    if (status < 0
        || status == TOO_MANY_REQUESTS
        || status >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
      throw new IOException(status < 0 ? "it does not speak HTTP" : answer);
    }
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED
        || status == HttpURLConnection.HTTP_FORBIDDEN) {
      answer += " to the credentials in the Secret " + settings.secret();
    } else if (status / 100 == 3) {
      answer += ", a redirect, which is not followed lest the credentials go elsewhere";
    }
    if (status != HttpURLConnection.HTTP_OK) {
      throw new RefusedException(status, answer);
    }
  }

  private Reply parse(InputStream body, UfmPorts ports) throws IOException {
    var checksum = new CRC32C();
    var limited =
        new CheckedInputStream(body, checksum) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            bytesRead += Math.max(count, 0);
            if (bytesRead > settings.mostBytes()) {
              throw new RefusedException(
                  HttpURLConnection.HTTP_OK,
                  "its reply is larger than maxReplySize, %d bytes"
                      .formatted(settings.mostBytes()));
            }
            return count;
          }
        };
    return new Reply(ports.read(limited), checksum.getValue());
  }
}
