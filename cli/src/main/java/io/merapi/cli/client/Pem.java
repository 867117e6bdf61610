package io.merapi.cli.client;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads certificates, and keys in the three forms that kubeconfigs have. */
final class Pem {
  private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----([^-]*)-----END");
  private static final int SEQUENCE = 0x30;
  private static final int OCTETS = 0x04;
  private static final byte[] VERSION_ZERO = {2, 1, 0};

  private Pem() {}

  static List<Certificate> certificates(String pem) throws GeneralSecurityException {
    List<Certificate> found = new ArrayList<>();
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      if (block.group(1).equals("CERTIFICATE")) {
        try {
          found.add(factory.generateCertificate(new ByteArrayInputStream(bytes(block))));
        } catch (CertificateException _) {
          // One that the JDK cannot read must not spoil a whole bundle.
        }
      }
    }
    if (found.isEmpty()) {
      throw new GeneralSecurityException("there is no certificate in PEM form");
    }
    return found;
  }

  static PrivateKey key(String pem, PublicKey partner) throws GeneralSecurityException {
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      if (block.group(1).matches("(RSA |EC )?PRIVATE KEY")) {
        byte[] key =
            block.group(1).equals("PRIVATE KEY") ? bytes(block) : wrap(bytes(block), partner);
        return KeyFactory.getInstance(partner.getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(key));
      }
    }
    throw new GeneralSecurityException("there is no unencrypted private key in PEM form");
  }

  private static byte[] bytes(Matcher block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  /**
   * The JDK reads only PKCS #8: the bare key after its algorithm, which the public key opens with.
   */
  private static byte[] wrap(byte[] bare, PublicKey partner) {
    byte[] encoded = partner.getEncoded();
    int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
    byte[] algorithm = Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    return element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTETS, bare));
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Stream.of(parts).mapToInt(part -> part.length).sum();
    var element = new ByteArrayOutputStream();
    element.write(tag);
    if (length >= 0x100) {
      element.write(0x82);
      element.write(length >> 8);
    } else if (length >= 0x80) {
      element.write(0x81);
    }
    element.write(length);
    Stream.of(parts).forEach(element::writeBytes);
    return element.toByteArray();
  }
}
