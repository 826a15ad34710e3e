package io.khlong.internal.system.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server on a small file system, which exists only in a mount namespace of the test's own. */
class FullDiskTest {
    private static final String MOUNT = "mount -t tmpfs -o size=256m tmpfs \"$0\"";

    @TempDir
    private Path folder;

    private Path disk;
    private Process namespace;

    @BeforeEach
    void mount() throws IOException, InterruptedException {
        disk = Files.createDirectory(folder.resolve("disk"));
        Tools.assumeWorks("unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, disk.toString());
        namespace = new ProcessBuilder(
                        "unshare",
                        "--map-root-user",
                        "--mount",
                        "sh",
                        "-c",
                        MOUNT + " && echo mounted && read _",
                        disk.toString())
                .start();
        assertThat(namespace.inputReader(UTF_8).readLine()).isEqualTo("mounted");
    }

    @AfterEach
    void unmount() {
        if (namespace != null) {
            namespace.destroyForcibly();
        }
    }

    @Test
    void aBacklogThatFillsTheDiskCanBeExportedAndConsumedAndThenSendsResume() throws IOException {
        NumberedQueue queue;
        try (ServerProcess server = serve()) {
            URI endpoint = server.endpoint();
            queue = new NumberedQueue(endpoint, 900_000);

            assertThat(queue.send(endpoint, 1_000)).hasMessageContainingAll("503", "--disk-reserve");
            assertThat(health(endpoint)).isEqualTo(200);
            assertThat(RawHttp.get(endpoint + "/_khlong/metrics").body())
                    .contains("khlong_disk_refusals_total 1.0\n", "khlong_disk_free_bytes ", "khlong_disk_used_bytes ");
        }
        assertExports();

        try (ServerProcess server = serve()) {
            queue.assertHoldsExactlyWhatWasAcknowledged(server.endpoint());
            Await.until("it takes sends again", () -> queue.send(server.endpoint(), 30) == null);
        }
    }

    @Test
    void aDiskThatSomethingElseFilledCanBeEscaped() throws IOException {
        NumberedQueue queue;
        try (ServerProcess server = serve()) {
            URI endpoint = server.endpoint();
            queue = new NumberedQueue(endpoint, 900_000);
            assertThat(queue.send(endpoint, 120)).isNull();
            Await.until(
                    "the ballast is whole",
                    () -> inside("data/ballast").toFile().length() > 20 << 20);

            fillDisk();
            assertThat(queue.send(endpoint, 100)).hasMessageContaining("503");
            Await.until("it is ready", () -> health(endpoint) == 200);
        }
        assertExports();

        try (ServerProcess server = serve()) {
            queue.assertHoldsExactlyWhatWasAcknowledged(server.endpoint());
            Await.until("it takes sends again", () -> queue.send(server.endpoint(), 1) == null);
        }
    }

    @Test
    void writesAreRefusedAsRetryableUntilSpaceReturnsEvenWithNoReserve() throws IOException {
        NumberedQueue queue;
        try (ServerProcess server = serve("--disk-reserve", "0")) {
            URI endpoint = server.endpoint();
            queue = new NumberedQueue(endpoint, 900_000);
            assertThat(queue.send(endpoint, 3)).isNull();

            fillDisk();
            assertThat(queue.send(endpoint, 100)).hasMessageContaining("503");
            assertThat(queue.send(endpoint, 1)).hasMessageContaining("503");
            assertThat(health(endpoint)).isEqualTo(503);
            assertThat(folder.resolve("errors")).content().contains("No space left on device");

            Files.delete(inside("filler"));
            Await.until("it takes writes again", () -> queue.send(endpoint, 1) == null);
            Await.until("it is healthy again", () -> health(endpoint) == 200);

            // This time it is killed while the disk is full, with part of a write in its log.
            fillDisk();
            assertThat(queue.send(endpoint, 100)).hasMessageContaining("503");
        }

        Files.delete(inside("filler"));
        try (ServerProcess server = serve()) {
            assertThat(queue.send(server.endpoint(), 1)).isNull();
            queue.assertHoldsExactlyWhatWasAcknowledged(server.endpoint());
        }
    }

    @Test
    void deliveryToTheLocalBucketsLeavesTheStoreItsRoomAndGoesOnLater() throws IOException {
        try (ServerProcess server = serve("--disk-reserve", "64MiB")) {
            RawAws aws = new RawAws(server.endpoint());
            aws.firehose(
                    "CreateDeliveryStream",
                    "{'DeliveryStreamName': 'f', 'S3DestinationConfiguration':"
                            + " {'BucketARN': 'arn:aws:s3:::out', 'RoleARN': 'arn:aws:iam::000000000000:role/any'}}");
            aws.firehose("PutRecord", "{'DeliveryStreamName': 'f', 'Record': {'Data': 'eA=='}}");
            Files.write(
                    inside("filler"),
                    new byte[Math.toIntExact(inside("data").toFile().getUsableSpace() - (40 << 20)) / 2]);
            Files.write(
                    inside("more"),
                    new byte[Math.toIntExact(inside("data").toFile().getUsableSpace() - (40 << 20))]);
            String flush = server.endpoint() + "/_khlong/firehose/flush";

            assertThat(RawHttp.post(flush, "").statusCode()).isEqualTo(502);
            assertThat(folder.resolve("errors")).content().contains("S3.InsufficientSpace");

            Files.delete(inside("filler"));
            assertThat(RawHttp.post(flush, "").statusCode()).isEqualTo(200);
            assertThat(inside("data/buckets/out")).isNotEmptyDirectory();
        }
    }

    @Test
    void aBackupIsCutOffBeforeItsSnapshotFillsTheDisk() throws IOException {
        try (ServerProcess server = serve("--disk-reserve", "64MiB")) {
            assertThat(new NumberedQueue(server.endpoint(), 900_000).send(server.endpoint(), 30))
                    .isNull();
            try (InputStream backup =
                    server.endpoint().resolve("/_khlong/api/v1/export").toURL().openStream()) {
                fillDisk();
                Await.until(
                        "the backup gives way",
                        () -> contentOf(folder.resolve("errors").toFile()).contains("needs the space"));
                assertThatThrownBy(backup::readAllBytes).isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void aFolderThatIsReadOnlyCanBeExported() throws IOException, InterruptedException {
        try (ServerProcess server = serve()) {
            assertThat(new NumberedQueue(server.endpoint(), 900_000).send(server.endpoint(), 3))
                    .isNull();
        }
        List<String> remount = new ArrayList<>(enter());
        remount.addAll(List.of("mount", "-o", "remount,bind,ro", disk.toString()));
        assertThat(new ProcessBuilder(remount).inheritIO().start().waitFor()).isZero();

        assertExports();
    }

    private void assertExports() throws IOException {
        Path archive = folder.resolve("backup.khlong");
        List<String> arguments =
                List.of("export", "--data", disk.resolve("data").toString(), archive.toString());
        try (ServerProcess export = ServerProcess.launch(enter(), arguments, folder.resolve("errors"))) {
            assertThat(export.awaitExit())
                    .as(() -> contentOf(folder.resolve("errors").toFile()))
                    .isZero();
        }
        assertThat(archive).isNotEmptyFile();
    }

    private ServerProcess serve(String... flags) throws IOException {
        return ServerProcess.serveUnder(enter(), disk.resolve("data"), folder.resolve("errors"), flags);
    }

    private List<String> enter() {
        return List.of("nsenter", "--target", "" + namespace.pid(), "--user", "--mount", "--preserve-credentials");
    }

    private Path inside(String name) {
        return Path.of("/proc/" + namespace.pid() + "/root" + disk.resolve(name));
    }

    private void fillDisk() {
        assertThatThrownBy(() -> {
                    try (OutputStream out = Files.newOutputStream(inside("filler"))) {
                        byte[] block = new byte[1 << 20];
                        for (int i = 0; i <= 256; i++) {
                            out.write(block);
                        }
                    }
                })
                .hasMessageContaining("No space left");
    }

    private static int health(URI endpoint) {
        return RawHttp.get(endpoint + "/_khlong/health").statusCode();
    }
}
