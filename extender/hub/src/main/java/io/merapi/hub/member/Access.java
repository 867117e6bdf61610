package io.merapi.hub.member;

import io.fabric8.kubernetes.client.Config;
import java.util.function.Consumer;

/**
 * All that it takes to call a member. Certificates and keys are in Base64, as in a kubeconfig. What
 * is not given is empty.
 */
public record Access(Server server, String token, String certificate, String key) {
  /** Where it answers, and how it is known. */
  public record Server(String url, String authority, String name, boolean isUnverified) {}

  /** It takes nothing from this program's own environment, files or account. */
  Config toConfig() {
    Config config = Config.empty();
    config.setAutoConfigure(false);
    config.setMasterUrl(server.url().endsWith("/") ? server.url() : server.url() + "/");
    config.setTrustCerts(server.isUnverified());
    config.setDisableHostnameVerification(server.isUnverified());
    ifGiven(server.authority(), config::setCaCertData);
    ifGiven(server.name(), config::setTlsServerName);
    ifGiven(token, config::setOauthToken);
    ifGiven(certificate, config::setClientCertData);
    ifGiven(key, config::setClientKeyData);
    ifGiven(key, _ -> config.setClientKeyAlgo(Config.getKeyAlgorithm(null, key)));
    return config;
  }

  @Override
  public String toString() {
    return server.url();
  }

  private static void ifGiven(String value, Consumer<String> setter) {
    if (!value.isEmpty()) {
      setter.accept(value);
    }
  }
}
