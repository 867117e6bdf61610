package io.merapi.server.certificate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.merapi.kube.http.Tls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/**
 * A key and its certificate, in PEM. The certificate signs itself and can sign no other, so there
 * is no authority's key to guard or to outlive it.
 */
record Identity(String certificate, String key, Set<String> hosts, Instant made, Instant expires) {
  /** For callers whose clocks are behind. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  @SuppressWarnings("JavaUtilDate") // The builder takes nothing else.
  static Identity make(Set<String> hosts, Instant now, Duration lifetime) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      KeyPair keys = generator.generateKeyPair();
      BigInteger serial = new BigInteger(127, new SecureRandom());
      X500Principal name = new X500Principal("CN=merapi-" + serial.toString(16));
      Date from = Date.from(now.minus(BACKDATING));
      Date until = Date.from(now.plus(lifetime));
      var builder =
          new JcaX509v3CertificateBuilder(name, serial, from, until, name, keys.getPublic());
      restrict(builder, hosts);
      var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
      String certificate = pem("CERTIFICATE", builder.build(signer).getEncoded());
      return read(certificate, pem("PRIVATE KEY", keys.getPrivate().getEncoded())).orElseThrow();
    } catch (GeneralSecurityException | OperatorCreationException | IOException failure) {
      throw new IllegalStateException("every JDK signs with P-256 keys", failure);
    }
  }

  /** Empty unless they are a certificate and its key. */
  static Optional<Identity> read(String certificate, String key) {
    try {
      var parsed =
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(certificate.getBytes(US_ASCII)));
      new Tls.Contents(certificate, key, null).requirePair();
      return Optional.of(
          new Identity(
              pem("CERTIFICATE", parsed.getEncoded()),
              key,
              hostsOf(parsed),
              parsed.getNotBefore().toInstant().plus(BACKDATING),
              parsed.getNotAfter().toInstant()));
    } catch (CertificateException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  Duration lifetime() {
    return Duration.between(made, expires);
  }

  @Override
  public String toString() {
    return "the certificate for %s that expires at %s".formatted(hosts, expires);
  }

  private static void restrict(X509v3CertificateBuilder builder, Set<String> hosts)
      throws IOException {
    KeyPurposeId[] purposes = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
    builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
    builder.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
    if (!hosts.isEmpty()) {
      GeneralName[] names =
          hosts.stream().sorted().map(Identity::nameOf).toArray(GeneralName[]::new);
      builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
    }
  }

  private static GeneralName nameOf(String host) {
    return new GeneralName(
        IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
  }

  private static Set<String> hostsOf(X509Certificate certificate) throws CertificateException {
    Collection<List<?>> names =
        Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
    return names.stream().map(name -> name.get(1).toString()).collect(Collectors.toSet());
  }

  private static String pem(String type, byte[] encoded) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded);
    return "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n";
  }
}
