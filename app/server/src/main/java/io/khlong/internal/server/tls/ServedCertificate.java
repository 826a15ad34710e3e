package io.khlong.internal.server.tls;

import io.khlong.internal.kit.LogText;
import io.khlong.internal.wire.http.Tls;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** The certificate that new connections get, and the files that it comes from. One thread at a time uses it. */
public final class ServedCertificate {
    private static final System.Logger LOG = System.getLogger(ServedCertificate.class.getName());

    private final Path dataFolder;
    private final Tls tls;
    private TlsOptions.PemFiles files;
    private String versionRead;
    private String versionSeen = "";

    /** As {@link TlsSetup#load}. */
    public ServedCertificate(TlsOptions options, Path dataFolder, String host, @Nullable URI publicUrl) {
        this.dataFolder = dataFolder;
        files = options.files(dataFolder);
        // Before the reading, so that a renewal during it is not missed.
        String before = versionOf(files);
        tls = TlsSetup.load(options, dataFolder, host, publicUrl);
        versionRead = options.supplied() == null ? versionOf(files) : before;
    }

    public Tls tls() {
        return tls;
    }

    /** Reads the files, or throws as a start would. The action that it returns begins to serve them. */
    public Runnable prepare(TlsOptions options) {
        TlsOptions.PemFiles wanted = options.files(dataFolder);
        String version = versionOf(wanted);
        Tls renewed = TlsSetup.read(wanted);
        return () -> {
            tls.takeCertificateOf(renewed);
            files = wanted;
            versionRead = version;
        };
    }

    /** Reads changed files only once they are as at the last call, since a renewal writes two files, part by part. */
    public void renewIfChanged() {
        String version = versionOf(files);
        boolean settled = version.equals(versionSeen);
        versionSeen = version;
        if (!settled || version.equals(versionRead)) {
            return;
        }
        versionRead = version;
        try {
            tls.takeCertificateOf(TlsSetup.read(files));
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
