package io.khlong.internal.server.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServedCertificateTest {
    @TempDir
    private Path folder;

    private Instant now = Instant.now();

    private TlsOptions issuedAt(String name, Instant time) {
        TlsOptions.PemFiles files = TlsOptions.GENERATED.files(folder.resolve(name));
        GeneratedCertificate.ensure(files, Set.of("localhost"), time);
        return new TlsOptions(files, List.of(), true);
    }

    @Test
    void onlyAValidCertificateReplacesAValidOne() {
        ServedCertificate certificate =
                new ServedCertificate(issuedAt("valid", now), folder, "localhost", null, () -> now);
        X509Certificate first = certificate.served();

        assertThat(certificate
                        .prepare(issuedAt("old", now.minus(Duration.ofDays(900))))
                        .get())
                .get()
                .asString()
                .contains("expired at");
        assertThat(certificate
                        .prepare(issuedAt("early", now.plus(Duration.ofDays(30))))
                        .get())
                .get()
                .asString()
                .contains("becomes valid");
        certificate.renewIfChanged();
        certificate.renewIfChanged();
        assertThat(certificate.served()).isEqualTo(first);

        now = now.plus(Duration.ofDays(31));
        certificate.renewIfChanged();
        assertThat(certificate.served()).isNotEqualTo(first);
    }
}
