package io.merapi.cli.client;

import io.merapi.cli.document.YamlReader;
import io.merapi.cli.document.YamlWriter;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import io.merapi.fuzz.Target;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** What vcctl reads: manifests, kubeconfigs and keys. Nothing here connects or runs a plugin. */
public final class ClientTargets {
  private static final String MANIFEST =
      "a: &x {b: [1, 0x1f, 1e3, yes, ~, '2']}\nc: {<<: *x, d: !!str 3}\ne: |\n  text\n---\nf: 1\n";
  private static final String KUBECONFIG =
      """
      current-context: a
      contexts: [{name: a, context: {cluster: a, user: a, namespace: lab}}]
      clusters: [{name: a, cluster: {server: "https://localhost:1"}}]
      users: [{name: a, user: {token: none}}]
      """;

  private ClientTargets() {}

  public static List<Target> all() {
    return List.of(
        Target.ofBytes("manifest", ClientTargets::readManifest, MANIFEST)
            .refusingWith(IllegalArgumentException.class),
        Target.ofFile("kubeconfig", "config", ClientTargets::readKubeconfig, KUBECONFIG)
            .refusingWith(Failure.class),
        key());
  }

  private static void readManifest(byte[] file) {
    new YamlReader(field -> field.equals("args"), _ -> {}).read(file).forEach(YamlWriter::write);
  }

  private static void readKubeconfig(Path folder) {
    var terminal =
        new Terminal(
            "vcctl",
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            System.err,
            Map.of(),
            Clock.systemUTC());
    Kubeconfig.load(folder.resolve("config").toString(), "", "", terminal);
  }

  private static Target key() {
    KeyPair pair;
    try {
      pair = KeyPairGenerator.getInstance("EC").generateKeyPair();
    } catch (GeneralSecurityException failure) {
      throw new IllegalStateException(failure);
    }
    String sample =
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(
                "PRIVATE KEY", Base64.getEncoder().encodeToString(pair.getPrivate().getEncoded()));
    return Target.ofText("pem", text -> Pem.key(text, pair.getPublic()), sample)
        .refusingWith(GeneralSecurityException.class, IllegalArgumentException.class);
  }
}
