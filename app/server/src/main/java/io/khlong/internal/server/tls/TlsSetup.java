package io.khlong.internal.server.tls;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.wire.http.Tls;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Turns the options into a working {@link Tls}, or says what is wrong with them. */
public final class TlsSetup {
    private static final System.Logger LOG = System.getLogger(TlsSetup.class.getName());
    private static final byte[] PROBE = {1};

    private TlsSetup() {}

    /**
     * Reads the certificate and its key, after generating them if need be.
     *
     * @throws StartException naming the file at fault
     */
    public static Tls load(TlsOptions options, Path dataFolder, String host, @Nullable URI publicUrl) {
        TlsOptions.PemFiles files = options.files(dataFolder);
        if (options.supplied() == null) {
            Set<String> names = new LinkedHashSet<>(List.of("localhost", "127.0.0.1", "::1"));
            if (!List.of("0.0.0.0", "::", "").contains(host)) {
                names.add(host);
            }
            if (publicUrl != null && publicUrl.getHost() != null) {
                names.add(publicUrl.getHost());
            }
            names.addAll(options.names());
            GeneratedCertificate.ensure(files, names, Instant.now());
        }
        return read(files);
    }

    static Tls read(TlsOptions.PemFiles files) {
        List<X509Certificate> chain = Pem.readCertificates(files.certificate());
        PrivateKey key = Pem.readKey(files.key());
        if (!belongTogether(key, chain.get(0))) {
            throw new StartException("The TLS key in " + files.key() + " does not belong to the first certificate in "
                    + files.certificate());
        }
        Instant expiry = chain.get(0).getNotAfter().toInstant();
        if (expiry.isBefore(Instant.now())) {
            LOG.log(Level.WARNING, "The TLS certificate in " + files.certificate() + " expired at " + expiry);
        }
        try {
            return new Tls(key, chain);
        } catch (SSLException e) {
            throw new StartException(
                    "Cannot serve TLS with " + files.certificate() + ": "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    static boolean belongTogether(PrivateKey key, X509Certificate certificate) {
        String algorithm = switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> key.getAlgorithm();
        };
        try {
            Signature signer = Signature.getInstance(algorithm);
            signer.initSign(key);
            signer.update(PROBE);
            Signature verifier = Signature.getInstance(algorithm);
            verifier.initVerify(certificate.getPublicKey());
            verifier.update(PROBE);
            return verifier.verify(signer.sign());
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
