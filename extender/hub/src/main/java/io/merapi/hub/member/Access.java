package io.merapi.hub.member;

import io.fabric8.kubernetes.client.Config;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.function.Consumer;

/**
 * All that it takes to call a member. Certificates and keys are in Base64, as in a kubeconfig. What
 * is not given is empty.
 */
public record Access(Server server, String token, String certificate, String key) {
  /** Where it answers, and how it is known. */
  public record Server(String url, String authority, String name, boolean isUnverified) {
    String root() {
      return url.endsWith("/") ? url : url + "/";
    }
  }

  /** It takes nothing from this program's own environment, files or account. */
  Config toConfig() {
    Config config = Config.empty();
    config.setAutoConfigure(false);
    config.setMasterUrl(server.root());
    config.setTrustCerts(server.isUnverified());
    config.setDisableHostnameVerification(server.isUnverified());
    ifGiven(server.authority(), config::setCaCertData);
    ifGiven(server.name(), config::setTlsServerName);
    ifGiven(token, config::setOauthToken);
    ifGiven(certificate, config::setClientCertData);
    ifGiven(key, config::setClientKeyData);
    ifGiven(key, _ -> config.setClientKeyAlgo(keyAlgorithm()));
    return config;
  }

  @Override
  public String toString() {
    return server.url();
  }

  /** The client goes by the PEM's title, which in PKCS #8 names no algorithm. */
  private String keyAlgorithm() {
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificate(new ByteArrayInputStream(Base64.getDecoder().decode(certificate)))
          .getPublicKey()
          .getAlgorithm();
    } catch (CertificateException unreadable) {
      throw new IllegalArgumentException(unreadable);
    }
  }

  private static void ifGiven(String value, Consumer<String> setter) {
    if (!value.isEmpty()) {
      setter.accept(value);
    }
  }
}
