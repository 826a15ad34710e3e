package io.khlong.internal.server.tls;

import io.khlong.internal.kit.LogText;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.wire.http.Tls;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The certificate that new connections get, and the files that it comes from. One thread at a time uses it. */
public final class ServedCertificate {
    private static final System.Logger LOG = System.getLogger(ServedCertificate.class.getName());

    private final Path dataFolder;
    private final Tls tls;
    private TlsOptions.PemFiles files;
    private String versionRead;
    private String versionSeen = "";
    private final InstantSource clock;
    private X509Certificate served;

    /** When the certificate in the files becomes valid, if it is waiting for that. */
    private Instant retryAt = Instant.MAX;

    /** As {@link TlsSetup#load}. */
    public ServedCertificate(
            TlsOptions options, Path dataFolder, String host, @Nullable URI publicUrl, InstantSource clock) {
        this.clock = clock;
        this.dataFolder = dataFolder;
        files = options.files(dataFolder);
        // Before the reading, so that a renewal during it is not missed.
        String before = versionOf(files);
        tls = TlsSetup.load(options, dataFolder, host, publicUrl);
        versionRead = options.supplied() == null ? versionOf(files) : before;
        served = Pem.readCertificates(files.certificate()).get(0);
    }

    X509Certificate served() {
        return served;
    }

    public Tls tls() {
        return tls;
    }

    /** Reads the files, or throws as a start would. The action that it returns begins to serve them, or says why not. */
    public Supplier<Optional<String>> prepare(TlsOptions options) {
        return prepare(options.files(dataFolder));
    }

    private Supplier<Optional<String>> prepare(TlsOptions.PemFiles wanted) {
        String version = versionOf(wanted);
        Tls renewed = TlsSetup.read(wanted);
        X509Certificate offered = Pem.readCertificates(wanted.certificate()).get(0);
        return () -> {
            files = wanted;
            versionRead = version;
            Instant now = clock.instant();
            Instant from = offered.getNotBefore().toInstant();
            if (!isValid(offered, now) && isValid(served, now)) {
                retryAt = now.isBefore(from) ? from : Instant.MAX;
                return Optional.of(wanted.certificate()
                        + (now.isBefore(from)
                                ? " will be served when it becomes valid, at " + from
                                : " expired at " + offered.getNotAfter().toInstant()));
            }
            tls.takeCertificateOf(renewed);
            served = offered;
            retryAt = Instant.MAX;
            return Optional.empty();
        };
    }

    private static boolean isValid(X509Certificate certificate, Instant now) {
        return !now.isBefore(certificate.getNotBefore().toInstant())
                && !now.isAfter(certificate.getNotAfter().toInstant());
    }

    /** Reads changed files only once they are as at the last call, since a renewal writes two files, part by part. */
    public void renewIfChanged() {
        String version = versionOf(files);
        boolean settled = version.equals(versionSeen);
        versionSeen = version;
        if (!settled || (version.equals(versionRead) && clock.instant().isBefore(retryAt))) {
            return;
        }
        versionRead = version;
        retryAt = Instant.MAX;
        try {
            prepare(files).get().ifPresent(reason -> {
                throw new StartException(reason);
            });
            LOG.log(Level.INFO, LogText.escape("Serving the renewed TLS certificate in " + files.certificate()));
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, LogText.escape("Keeping the TLS certificate that is in use. " + e.getMessage()));
        }
    }

    private static String versionOf(TlsOptions.PemFiles files) {
        return versionOf(files.certificate()) + " " + versionOf(files.key());
    }

    /** It follows links, which is how certbot and Kubernetes replace a file. */
    private static String versionOf(Path file) {
        try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
            return found.fileKey() + " " + found.lastModifiedTime() + " " + found.size() + " " + Files.isReadable(file);
        } catch (IOException e) {
            return "unreadable";
        }
    }
}
