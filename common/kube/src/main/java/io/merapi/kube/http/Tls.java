package io.merapi.kube.http;

import io.merapi.kube.StartupException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Signature;
import java.util.Objects;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of one end of a connection.
 *
 * @param clientCa if given, the other end must show a certificate that it signed
 */
public record Tls(Path certificate, Path key, @Nullable Path clientCa) {
  /** What the files held at one time. */
  record Contents(Buffer certificate, Buffer key, @Nullable Buffer clientCa) {
    ServerSSLOptions options(Vertx vertx) {
      PemKeyCertOptions identity =
          new PemKeyCertOptions().setCertValue(certificate).setKeyValue(key);
      if (!isPair(identity, vertx)) {
        throw new IllegalArgumentException("the key does not belong to the certificate");
      }
      ServerSSLOptions options = new ServerSSLOptions().setKeyCertOptions(identity);
      if (clientCa != null) {
        options.setClientAuth(ClientAuth.REQUIRED);
        options.setTrustOptions(new PemTrustOptions().addCertValue(clientCa));
      }
      return options;
    }

    /** Peers are called by their addresses, so the signature alone tells who answers. */
    ClientSSLOptions peerOptions(Vertx vertx) {
      ServerSSLOptions same = options(vertx);
      return new ClientSSLOptions()
          .setKeyCertOptions(same.getKeyCertOptions())
          .setTrustOptions(Objects.requireNonNull(same.getTrustOptions(), "authority"))
          .setHostnameVerificationAlgorithm("");
    }
  }

  Contents read() {
    return new Contents(read(certificate), read(key), clientCa == null ? null : read(clientCa));
  }

  /** Vert.x accepts any key with any certificate, and then fails every handshake. */
  private static boolean isPair(PemKeyCertOptions identity, Vertx vertx) {
    try {
      var keys = (X509KeyManager) identity.getKeyManagerFactory(vertx).getKeyManagers()[0];
      boolean rsa = keys.chooseServerAlias("RSA", null, null) != null;
      String alias = keys.chooseServerAlias(rsa ? "RSA" : "EC", null, null);
      Signature signature = Signature.getInstance(rsa ? "SHA256withRSA" : "SHA256withECDSA");
      signature.initSign(keys.getPrivateKey(alias));
      byte[] signed = signature.sign();
      signature.initVerify(keys.getCertificateChain(alias)[0].getPublicKey());
      return signature.verify(signed);
    } catch (Exception failure) {
      throw new IllegalArgumentException(failure);
    }
  }

  private static Buffer read(Path file) {
    try {
      return Buffer.buffer(Files.readAllBytes(file));
    } catch (IOException _) {
      throw new StartupException("TLS file " + file + " is missing or cannot be read");
    }
  }
}
