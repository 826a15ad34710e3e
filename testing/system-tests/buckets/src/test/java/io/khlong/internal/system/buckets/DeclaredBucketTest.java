package io.khlong.internal.system.buckets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;

class DeclaredBucketTest {
    private static final String FILE = """
            queues: [events]
            buckets:
              uploads:
                notifications:
                  - queue: events
                    suffix: .csv
                lifecycle:
                  - prefix: tmp/
                    expire-after-days: 1
                cors:
                  - allowed-origins: ["http://localhost:3000"]
                    allowed-methods: [GET, PUT]
                tags: {team: data}
            accounts:
              - region: eu-west-1
                buckets: [archive]
            """;

    @TempDir
    Path folder;

    private KhlongServer start(String yaml) throws IOException {
        Path file = Files.writeString(folder.resolve("khlong.yaml"), yaml);
        return KhlongServer.start(CommandLineOptions.parse(
                List.of("--port=0", "--store=memory", "--test-controls", "--data=" + folder, "--config=" + file)));
    }

    @Test
    void theFilesBucketsExistAtTheStartAndAreEmptyAfterAReset() throws IOException {
        try (KhlongServer server = start(FILE);
                S3Client s3 = Clients.connect(S3Client.builder(), server.endpoint())) {
            TestBucket uploads = new TestBucket(s3, server.endpoint(), "uploads");
            uploads.put("tmp/a.csv", "text");

            assertThat(new RawAws(server.endpoint())
                            .sqs("ReceiveMessage", "{'QueueUrl': 'events', 'WaitTimeSeconds': 20}")
                            .toString())
                    .contains("tmp/a.csv");
            assertThat(uploads.head("tmp/a.csv").expiration()).contains("rule-1");
            assertThat(s3.getBucketLocation(call -> call.bucket("archive")).locationConstraintAsString())
                    .isEqualTo("eu-west-1");

            assertThat(RawHttp.post(server.endpoint() + "/_khlong/reset", "").statusCode())
                    .isEqualTo(200);
            assertThat(uploads.keys()).isEmpty();
            assertThat(s3.getBucketCors(call -> call.bucket("uploads"))
                            .corsRules()
                            .get(0)
                            .allowedMethods())
                    .containsExactly("GET", "PUT");
            assertThat(s3.getBucketTagging(call -> call.bucket("uploads")).tagSet())
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue: events        | queue: event         | the nearest is 'events'
            expire-after-days: 1 | expire-after-days: 0 | must be a positive integer
            uploads:             | Uploads:             | bucket is not valid
            [archive]            | [uploads]            | declared twice
            [GET, PUT]           | [GET, PATCH]         | PATCH
            """)
    void aMistakeStopsTheStartAndSaysWhereItIs(String right, String wrong, String complaint) {
        assertThatThrownBy(() -> start(FILE.replace(right, wrong))).hasMessageContainingAll("khlong.yaml", complaint);
    }
}
