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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Signature;
import java.util.Objects;
import java.util.function.Supplier;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Where one end of a connection gets its certificate, which may change at any time.
 *
 * @param origin names it in messages
 */
public record Tls(String origin, Supplier<Contents> source) {
  /**
   * What it was at one time, in PEM.
   *
   * @param authority if given, the other end must show a certificate that it signed
   */
  public record Contents(String certificate, String key, @Nullable String authority) {
    public Contents withoutAuthority() {
      return new Contents(certificate, key, null);
    }

    /** Vert.x accepts any key with any certificate, and then fails every handshake. */
    public void requirePair() {
      if (!isPair(identity())) {
        throw new IllegalArgumentException("the key does not belong to the certificate");
      }
    }

    @Override
    public String toString() {
      return certificate;
    }

    ServerSSLOptions options() {
      requirePair();
      ServerSSLOptions options = new ServerSSLOptions().setKeyCertOptions(identity());
      if (authority != null) {
        options.setClientAuth(ClientAuth.REQUIRED);
        options.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(authority)));
      }
      return options;
    }

    /** Peers are called by their addresses, so the signature alone tells who answers. */
    ClientSSLOptions peerOptions() {
      ServerSSLOptions same = options();
      return new ClientSSLOptions()
          .setKeyCertOptions(same.getKeyCertOptions())
          .setTrustOptions(Objects.requireNonNull(same.getTrustOptions(), "authority"))
          .setHostnameVerificationAlgorithm("");
    }

    private PemKeyCertOptions identity() {
      return new PemKeyCertOptions()
          .setCertValue(Buffer.buffer(certificate))
          .setKeyValue(Buffer.buffer(key));
    }
  }

  public Tls(Path certificate, Path key, @Nullable Path authority) {
    this(
        certificate.toString(),
        () ->
            new Contents(read(certificate), read(key), authority == null ? null : read(authority)));
  }

  public Contents read() {
    return source.get();
  }

  private static boolean isPair(PemKeyCertOptions identity) {
    try {
      // Vert.x itself is needed only to read files.
      var keys = (X509KeyManager) identity.getKeyManagerFactory((Vertx) null).getKeyManagers()[0];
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

  private static String read(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException _) {
      throw new StartupException("TLS file " + file + " is missing or cannot be read");
    }
  }
}
