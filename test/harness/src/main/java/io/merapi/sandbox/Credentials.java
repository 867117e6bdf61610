package io.merapi.sandbox;

import io.merapi.sandbox.cluster.ClusterObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** The keys, tokens and kubeconfigs of one sandbox. */
record Credentials(Directory directory) {
  /** kube-apiserver makes this at its first start: its certificate, then the one that signed it. */
  Path servingCertificate() {
    return directory.state("apiserver.crt");
  }

  Path servingKey() {
    return directory.state("apiserver.key");
  }

  Path signingKey() {
    return directory.state("service-accounts.key");
  }

  Path verifyingKey() {
    return directory.state("service-accounts.pub");
  }

  Path tokens() {
    return directory.state("tokens.csv");
  }

  /** Apart from the user's copy, which {@code kubectl config} may change. */
  Path adminKubeconfig() {
    return directory.state("admin.kubeconfig");
  }

  Path kubeconfig(Component component) {
    return directory.state(component + ".kubeconfig");
  }

  /** The secrets of the two users whom kube-apiserver knows from a file. */
  record Tokens(String administrator, String kubelet) {}

  /** Writes what kube-apiserver needs in order to start. */
  Tokens create() throws IOException {
    KeyPair pair;
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      pair = generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK makes P-256 keys", e);
    }
    Files.writeString(signingKey(), pem("PRIVATE KEY", pair.getPrivate()));
    Files.writeString(verifyingKey(), pem("PUBLIC KEY", pair.getPublic()));
    Tokens tokens = new Tokens(UUID.randomUUID().toString(), UUID.randomUUID().toString());
    Files.write(
        tokens(),
        List.of(
            tokens.administrator() + ",admin,admin,system:masters",
            tokens.kubelet()
                + ",system:node:"
                + ClusterObjects.OWN_NODE
                + ",kubelet,system:nodes"));
    return tokens;
  }

  void writeKubeconfig(Path file, Ports ports, String token) throws IOException {
    String authority = Base64.getEncoder().encodeToString(Files.readAllBytes(servingCertificate()));
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(
        file,
        """
        apiVersion: v1
        kind: Config
        current-context: %1$s
        contexts:
          - name: %1$s
            context:
              cluster: %1$s
              user: %1$s
              namespace: default
        clusters:
          - name: %1$s
            cluster:
              server: %2$s
              certificate-authority-data: %3$s
        users:
          - name: %1$s
            user:
              token: %4$s
        """
            .formatted(Directory.MARK, ports.url(Port.API_SERVER), authority, token));
  }

  private static String pem(String type, Key key) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key.getEncoded());
    return "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n";
  }
}
