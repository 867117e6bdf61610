package io.merapi.controllers.plugin.builtin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPublicKey;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** A pair of keys, as the files that OpenSSH reads. */
record SshKeys(String privateKey, String publicKey) {
  private static final int BITS = 2048;

  /**
   * What PKCS #8 puts before the PKCS #1 form of a key of that size. Paramiko reads only the
   * latter.
   */
  private static final int PKCS8_HEADER_BYTES = 26;

  /** No options and no second line, either of which would be an instruction to sshd. */
  private static final Pattern PUBLIC =
      Pattern.compile("(ssh|ecdsa|sk)-[\\w@.-]+ [A-Za-z0-9+/=]+( [^\\p{Cntrl}]*)?");

  private static final Pattern PRIVATE =
      Pattern.compile(
          "-----BEGIN [A-Z ]*PRIVATE KEY-----\\R.+\\R-----END [A-Z ]*PRIVATE KEY-----",
          Pattern.DOTALL);

  /** A user's own. The public key may be empty. */
  static SshKeys of(String privateKey, String publicKey) {
    if (!PRIVATE.matcher(privateKey).matches()) {
      throw new IllegalArgumentException(
          "--ssh-private-key must be the text of a key file, with its line breaks");
    }
    if (!publicKey.isEmpty() && !PUBLIC.matcher(publicKey).matches()) {
      throw new IllegalArgumentException(
          "--ssh-public-key must be one key on one line, such as 'ssh-rsa AAAA... name'");
    }
    // OpenSSH refuses a key that has carriage returns, or lacks its last line break.
    return new SshKeys(privateKey.replace("\r\n", "\n") + "\n", publicKey + "\n");
  }

  static SshKeys generate() {
    KeyPair pair;
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(BITS);
      pair = generator.generateKeyPair();
    } catch (GeneralSecurityException failure) {
      throw new IllegalStateException("every JDK has RSA", failure);
    }
    byte[] pkcs8 = pair.getPrivate().getEncoded();
    String pkcs1 =
        Base64.getMimeEncoder(64, new byte[] {'\n'})
            .encodeToString(Arrays.copyOfRange(pkcs8, PKCS8_HEADER_BYTES, pkcs8.length));
    return new SshKeys(
        "-----BEGIN RSA PRIVATE KEY-----\n" + pkcs1 + "\n-----END RSA PRIVATE KEY-----\n",
        "ssh-rsa " + wireForm((RSAPublicKey) pair.getPublic()) + "\n");
  }

  /** RFC 4253, section 6.6. */
  private static String wireForm(RSAPublicKey key) {
    List<byte[]> fields =
        List.of(
            "ssh-rsa".getBytes(US_ASCII),
            key.getPublicExponent().toByteArray(),
            key.getModulus().toByteArray());
    ByteBuffer wire =
        ByteBuffer.allocate(fields.stream().mapToInt(field -> Integer.BYTES + field.length).sum());
    fields.forEach(field -> wire.putInt(field.length).put(field));
    return Base64.getEncoder().encodeToString(wire.array());
  }
}
