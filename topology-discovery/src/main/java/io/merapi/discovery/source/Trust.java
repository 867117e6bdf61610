package io.merapi.discovery.source;

import io.merapi.kube.http.Unverified;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Which servers to believe. */
final class Trust {
  private Trust() {}

  /** Those that one of these PEM certificates has signed, and no others. */
  static SSLSocketFactory only(String bundle) {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      var pem = new ByteArrayInputStream(bundle.getBytes(StandardCharsets.UTF_8));
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry(Integer.toString(store.size()), each);
      }
      var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return sockets(factory.getTrustManagers());
    } catch (GeneralSecurityException | IOException _) {
      throw new IllegalArgumentException("the CA bundle is not a list of certificates in PEM");
    }
  }

  static SSLSocketFactory anyone() {
    return Unverified.context().getSocketFactory();
  }

  private static SSLSocketFactory sockets(TrustManager... managers) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers, null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException failure) {
      throw new IllegalStateException("Every JDK has TLS", failure);
    }
  }
}
