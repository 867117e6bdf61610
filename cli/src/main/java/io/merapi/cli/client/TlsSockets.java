package io.merapi.cli.client;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;

/** Lays TLS over connections as a cluster's entry says, checking the server's name itself. */
final class TlsSockets extends SSLSocketFactory {
  // Unlike PKCS #12, it spends no time on guarding a key that never leaves the memory.
  private static final String STORE = "JKS";
  private static final char[] NO_PASSWORD = {};
  private static final String BUNDLE_VARIABLE = "SSL_CERT_FILE";
  private static final List<String> BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem",
          "/etc/ssl/cert.pem");

  private final SSLSocketFactory sockets;
  private final String serverName;

  private TlsSockets(SSLSocketFactory sockets, String serverName) {
    this.sockets = sockets;
    this.serverName = serverName;
  }

  static void configure(
      OkHttpClient.Builder client, Section cluster, String host, Identity user, Terminal terminal) {
    String name =
        cluster.text("tls-server-name").isEmpty() ? host : cluster.text("tls-server-name");
    try {
      X509TrustManager trust = trust(cluster, terminal);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys(user), new TrustManager[] {trust}, null);
      client
          .sslSocketFactory(new TlsSockets(context.getSocketFactory(), name), trust)
          // The handshake has checked the name, which need not be the host's.
          .hostnameVerifier((_, _) -> true);
    } catch (GeneralSecurityException | IOException | IllegalArgumentException failure) {
      throw new Failure(Exit.NO_CLUSTER, "cannot use the kubeconfig's certificates", failure);
    }
  }

  private static X509TrustManager trust(Section cluster, Terminal terminal)
      throws GeneralSecurityException, IOException {
    Optional<String> authority = cluster.content("certificate-authority");
    if (cluster.isSet("insecure-skip-tls-verify")) {
      if (authority.isPresent()) {
        throw new GeneralSecurityException(
            "insecure-skip-tls-verify contradicts certificate-authority");
      }
      return new BlindTrust();
    }
    if (authority.isEmpty()) {
      authority = systemAuthorities(terminal);
    }
    KeyStore store = null;
    if (authority.isPresent()) {
      store = emptyStore();
      for (Certificate certificate : Pem.certificates(authority.get())) {
        store.setCertificateEntry("authority-" + store.size(), certificate);
      }
    }
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  /** The machine's, which kubectl trusts. Where it has none in a file, the JDK's own serve. */
  private static Optional<String> systemAuthorities(Terminal terminal) {
    String named = terminal.variable(BUNDLE_VARIABLE);
    String file =
        named.isEmpty()
            ? BUNDLES.stream().filter(each -> Files.exists(Path.of(each))).findFirst().orElse("")
            : named;
    return new Section(Json.object().put(BUNDLE_VARIABLE, file), Path.of("")).file(BUNDLE_VARIABLE);
  }

  private static KeyManager[] keys(Identity user) throws GeneralSecurityException, IOException {
    if (user.certificate().isEmpty()) {
      return new KeyManager[0];
    }
    List<Certificate> chain = Pem.certificates(user.certificate());
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "user",
        Pem.key(user.key(), chain.getFirst().getPublicKey()),
        NO_PASSWORD,
        chain.toArray(Certificate[]::new));
    var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, NO_PASSWORD);
    return factory.getKeyManagers();
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(STORE);
    store.load(null, null);
    return store;
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    var socket = (SSLSocket) sockets.createSocket(plain, serverName, port, autoClose);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    if (serverName.matches("[a-zA-Z](-*[a-zA-Z0-9])*")) {
      // The JDK leaves out a name that has no dot, such as "kubernetes".
      parameters.setServerNames(List.of(new SNIHostName(serverName)));
    }
    socket.setSSLParameters(parameters);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(new Socket(host, port), host, port, true);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(new Socket(host, port, local, localPort), host, port, true);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket(host.getHostAddress(), port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host.getHostAddress(), port, local, localPort);
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return sockets.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return sockets.getSupportedCipherSuites();
  }
}
