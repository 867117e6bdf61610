package io.merapi.kube.http;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a server listens. Port 0 stands for any free one. */
public record Address(String host, int port) {
  private static final int MAX_PORT = 65_535;
  private static final Pattern FORM =
      Pattern.compile(
          "(?:\\[(?<literal>\\p{XDigit}*:[\\w.:%-]+|[\\d.]+)]|(?<host>[\\w.-]*)):(?<port>\\d{1,5})");

  /**
   * Reads {@code HOST:PORT}, {@code [IP]:PORT}, or {@code :PORT} for every interface. The chart
   * puts a pod's address in brackets, since it cannot know its family.
   */
  public static Address parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group("port")) > MAX_PORT) {
      throw new IllegalArgumentException(
          "\"%s\" is not an address such as 127.0.0.1:8080, [::1]:8080 or :8080".formatted(text));
    }
    String host = requireNonNullElse(parts.group("literal"), parts.group("host"));
    return new Address(host.isEmpty() ? "0.0.0.0" : host, Integer.parseInt(parts.group("port")));
  }

  /** Whether only this machine can connect. Of host names, only {@code localhost} is trusted. */
  public boolean isLoopback() {
    try {
      return host.equals("localhost") || InetAddress.ofLiteral(host).isLoopbackAddress();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
