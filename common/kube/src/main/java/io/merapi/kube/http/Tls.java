package io.merapi.kube.http;

import io.merapi.kube.StartupException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A server's PEM files.
 *
 * @param clientCa if given, every client must show a certificate that it signed
 */
public record Tls(Path certificate, Path key, @Nullable Path clientCa) {
  /** What the files held at one time. */
  record Contents(Buffer certificate, Buffer key, @Nullable Buffer clientCa) {
    ServerSSLOptions applyTo(ServerSSLOptions options) {
      options.setKeyCertOptions(new PemKeyCertOptions().setCertValue(certificate).setKeyValue(key));
      if (clientCa != null) {
        options.setClientAuth(ClientAuth.REQUIRED);
        options.setTrustOptions(new PemTrustOptions().addCertValue(clientCa));
      }
      return options;
    }
  }

  Contents read() {
    return new Contents(read(certificate), read(key), clientCa == null ? null : read(clientCa));
  }

  private static Buffer read(Path file) {
    try {
      return Buffer.buffer(Files.readAllBytes(file));
    } catch (IOException _) {
      throw new StartupException("TLS file " + file + " is missing or cannot be read");
    }
  }
}
