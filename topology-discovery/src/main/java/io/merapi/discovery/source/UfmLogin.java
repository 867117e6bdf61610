package io.merapi.discovery.source;

import io.merapi.discovery.configuration.Settings;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;

/** What a Secret holds for UFM. Not a record, which would print it. */
final class UfmLogin {
  private final String api;
  private final String authorization;
  private final String secret;
  private final String caBundle;

  /** A token is preferred to a password. */
  UfmLogin(Settings.SecretName name, Map<String, String> values) {
    String token = values.getOrDefault("token", "").strip();
    String user = values.getOrDefault("username", "").strip();
    // A Secret made from a file often has the file's last line break.
    String password = values.getOrDefault("password", "").replaceFirst("[\\r\\n]+$", "");
    if (token.isEmpty() ? user.isEmpty() || password.isEmpty() : !token.matches("\\p{Graph}+")) {
      throw new IllegalArgumentException(
          "the Secret %s must have a token of one word, or a username and a password"
              .formatted(name));
    }
    api = token.isEmpty() ? "/ufmRest" : "/ufmRestV3";
    secret = token.isEmpty() ? password : token;
    byte[] pair = (user + ":" + password).getBytes(StandardCharsets.UTF_8);
    authorization = token.isEmpty() ? Base64.getEncoder().encodeToString(pair) : token;
    caBundle = values.getOrDefault("ca.crt", "");
  }

  /** The start of every path. */
  String api() {
    return api;
  }

  /** UFM calls a token "Basic" too. */
  String header() {
    return "Basic " + authorization;
  }

  String caBundle() {
    return caBundle;
  }

  /** A server may echo a request, and a parser quotes what it cannot read. */
  String concealIn(String message) {
    return message.replace(authorization, "***").replace(secret, "***");
  }
}
