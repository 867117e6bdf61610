package io.merapi.cli.client;

import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** Chooses a proxy by the cluster's {@code proxy-url}, or else by the usual variables. */
final class Proxies {
  private static final Pattern SOCKS = Pattern.compile("socks5h?://");
  private static final int SOCKS_PORT = 1080;

  private Proxies() {}

  static void configure(
      OkHttpClient.Builder client, Section cluster, HttpUrl server, Terminal terminal) {
    String text = choose(cluster, server, terminal);
    if (text.isEmpty()) {
      client.proxy(Proxy.NO_PROXY);
      return;
    }
    boolean socks = SOCKS.matcher(text).lookingAt();
    String asHttp = SOCKS.matcher(text).replaceFirst("");
    HttpUrl proxy = HttpUrl.parse(asHttp.contains("://") ? asHttp : "http://" + asHttp);
    if (proxy == null || proxy.isHttps() || (socks && !proxy.username().isEmpty())) {
      throw new Failure(
          Exit.NO_CLUSTER,
          "the proxy must be http://[USER:PASSWORD@]HOST:PORT or socks5://HOST:PORT");
    }
    int port = socks && !text.matches(".*:\\d+/?") ? SOCKS_PORT : proxy.port();
    client.proxy(
        new Proxy(
            socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, new InetSocketAddress(proxy.host(), port)));
    if (!proxy.username().isEmpty()) {
      String header = "Proxy-Authorization";
      client.proxyAuthenticator((_, refusal) ->
          refusal.request().header(header) != null
              ? null
              : refusal
                  .request()
                  .newBuilder()
                  .header(header, Credentials.basic(proxy.username(), proxy.password()))
                  .build());
    }
  }

  /** The proxy's URL, or nothing. */
  static String choose(Section cluster, HttpUrl server, Terminal terminal) {
    if (!cluster.text("proxy-url").isEmpty()) {
      return cluster.text("proxy-url");
    }
    String proxy = variable(terminal, server.scheme() + "_proxy");
    String exempt = "localhost,127.0.0.0/8,::1," + variable(terminal, "no_proxy");
    return proxy.isEmpty()
            || Stream.of(exempt.toLowerCase(Locale.ROOT).split(","))
                .anyMatch(entry -> covers(entry.strip(), server))
        ? ""
        : proxy;
  }

  private static String variable(Terminal terminal, String name) {
    String upper = terminal.variable(name.toUpperCase(Locale.ROOT));
    return upper.isEmpty() ? terminal.variable(name) : upper;
  }

  private static boolean covers(String entry, HttpUrl server) {
    if (entry.contains("/")) {
      return inRange(entry, server.host());
    }
    String name =
        entry.replaceFirst(":" + server.port() + "$", "").replaceAll("^\\*(?=\\.)|[\\[\\]]", "");
    return name.equals("*")
        || server.host().equals(name)
        || server.host().endsWith(name.startsWith(".") ? name : "." + name);
  }

  private static boolean inRange(String range, String host) {
    int slash = range.indexOf('/');
    try {
      byte[] network = InetAddress.ofLiteral(range.substring(0, slash)).getAddress();
      byte[] address = InetAddress.ofLiteral(host).getAddress();
      int free = Byte.SIZE * network.length - Integer.parseInt(range.substring(slash + 1));
      return network.length == address.length
          && new BigInteger(1, network).xor(new BigInteger(1, address)).bitLength() <= free;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
