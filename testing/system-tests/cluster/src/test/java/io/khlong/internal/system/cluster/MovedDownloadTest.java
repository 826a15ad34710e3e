package io.khlong.internal.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.server.DatabaseOptions;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.RawHttp;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MovedDownloadTest {
    /** More than the sockets hold, so that the server is still reading it. */
    private static final String DATA = "0123456789abcdef".repeat(1 << 20);

    @TempDir
    private Path folder;

    @Test
    void aDownloadKeepsItsVersionWhenItsBucketMovesToAnotherNode() throws IOException {
        LocalPostgres database = LocalPostgres.shared();
        Ownership ownership = new Ownership(database, database.newSchema());
        ServerOptions options = ServerOptions.builder()
                .port(0)
                .dataFolder(folder)
                .database(new DatabaseOptions(database.urlOf(ownership.schema()), null, null))
                .build();
        try (KhlongServer first = KhlongServer.start(options)) {
            List<String> urls = IntStream.range(0, 4)
                    .mapToObj(i -> first.endpoint() + "/moved-" + i)
                    .toList();
            List<InputStream> downloads = new ArrayList<>();
            for (String bucket : urls) {
                RawHttp.put(bucket, "");
                RawHttp.put(bucket + "/key", DATA);
                downloads.add(URI.create(bucket + "/key").toURL().openStream());
            }

            try (KhlongServer second = KhlongServer.start(options)) {
                ownership.awaitSpreadOver(2);
                for (int i = 0; i < urls.size(); i++) {
                    assertThat(RawHttp.put(second.endpoint() + "/moved-" + i + "/key", "new")
                                    .statusCode())
                            .isEqualTo(200);
                }

                for (InputStream download : downloads) {
                    try (download) {
                        assertThat(Arrays.mismatch(download.readAllBytes(), DATA.getBytes(UTF_8)))
                                .isEqualTo(-1);
                    }
                }
            }
        }
    }
}
