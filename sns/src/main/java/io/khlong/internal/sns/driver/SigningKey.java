package io.khlong.internal.sns.driver;

import io.khlong.internal.kit.Digests;
import io.khlong.internal.sns.key.KeyKeeper;
import io.khlong.internal.sns.message.Notice;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The key that signs notices.
 *
 * @param certificatePath where the server offers the certificate
 */
public record SigningKey(PrivateKey key, String certificatePem, String certificatePath) {
    public static final String PATH_PREFIX = "/SimpleNotificationService-";

    static SigningKey of(KeyKeeper.Material material) {
        try {
            String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(material.certificate());
            return new SigningKey(
                    KeyFactory.getInstance("RSA", RsaProvider.FASTEST)
                            .generatePrivate(new PKCS8EncodedKeySpec(material.privateKey())),
                    "-----BEGIN CERTIFICATE-----\n" + lines + "\n-----END CERTIFICATE-----\n",
                    PATH_PREFIX
                            + Digests.hex(Digests.sha256(material.certificate()))
                                    .substring(0, 32) + ".pem");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The stored signing key cannot be read", e);
        }
    }

    String sign(Notice notice) {
        try {
            java.security.Signature signature = java.security.Signature.getInstance(
                    notice.signatureVersion() == 1 ? "SHA1withRSA" : "SHA256withRSA", RsaProvider.FASTEST);
            signature.initSign(key);
            signature.update(notice.textToSign());
            return Base64.getEncoder().encodeToString(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot sign with RSA", e);
        }
    }

    /** A class of its own, so that the library that writes certificates loads only the first time a server signs. */
    static final class Generator {
        private static KeyKeeper.@Nullable Material shared;

        private Generator() {}

        static synchronized KeyKeeper.Material shared() {
            if (shared == null) {
                shared = generate();
            }
            return shared;
        }

        /** The certificate never expires, since messages can be checked at any later time. */
        static KeyKeeper.Material generate() {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
                generator.initialize(2048);
                KeyPair pair = generator.generateKeyPair();
                X500Name name = new X500Name("CN=Khlong SNS");
                byte[] certificate = new JcaX509v3CertificateBuilder(
                                name,
                                new BigInteger(120, new SecureRandom()).add(BigInteger.ONE),
                                Date.from(Instant.parse("2000-01-01T00:00:00Z")),
                                Date.from(Instant.parse("9999-12-31T23:59:59Z")),
                                name,
                                pair.getPublic())
                        .build(new JcaContentSignerBuilder("SHA256withRSA").build(pair.getPrivate()))
                        .getEncoded();
                return new KeyKeeper.Material(pair.getPrivate().getEncoded(), certificate);
            } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
                throw new IllegalStateException("A signing key could not be made", e);
            }
        }
    }
}
