package io.merapi.kube.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;

/** Two self-signed identities, made once. */
final class Certificates {
  static final String PASSWORD = "password";
  private static final String ALIAS = "self";
  static final KeyStore FIRST = selfSigned("first");
  static final KeyStore SECOND = selfSigned("second");

  private Certificates() {}

  static Tls files(Path folder, KeyStore certificate, KeyStore key, KeyStore authority)
      throws Exception {
    Files.createDirectories(folder);
    return new Tls(
        pem(
            folder.resolve("tls.crt"),
            "CERTIFICATE",
            certificate.getCertificate(ALIAS).getEncoded()),
        pem(
            folder.resolve("tls.key"),
            "PRIVATE KEY",
            key.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()),
        pem(folder.resolve("ca.crt"), "CERTIFICATE", authority.getCertificate(ALIAS).getEncoded()));
  }

  private static Path pem(Path file, String label, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
  }

  private static KeyStore selfSigned(String name) {
    try {
      Path folder = Files.createTempDirectory("certificates");
      KeyStore store = generate(name, folder.resolve(name));
      Files.delete(folder.resolve(name));
      Files.delete(folder);
      return store;
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static KeyStore generate(String name, Path file) throws Exception {
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                ALIAS,
                "-dname",
                "CN=" + name,
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }
}
