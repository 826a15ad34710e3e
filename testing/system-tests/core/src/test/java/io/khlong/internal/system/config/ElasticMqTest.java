package io.khlong.internal.system.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.sqs.config.ElasticMqFile;
import io.khlong.internal.system.support.RawHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ElasticMqTest {
    private static final String FILE = """
            \uFEFFinclude classpath("application.conf")
            include "more.conf"
            node-address { protocol = http, host = "*", port = 9324, context-path = "" }
            rest-sqs { enabled = true, bind-port = 9324, bind-hostname = "0.0.0.0", sqs-limits = strict }
            rest-stats { enabled = false }
            messages-storage { enabled = true }
            queues {
              work {
                defaultVisibilityTimeout = 2 minutes
                delay = 1500
                receiveMessageWait = 0 seconds
                deadLettersQueue { name = "work-dead", maxReceiveCount = 3 }
                fifo = false
                contentBasedDeduplication = false
                copyTo = "audit"
                tags { team = "คลัง" }
              }
              ordered { fifo = true, contentBasedDeduplication = true, deadLettersQueue { name = last, maxReceiveCount = 1 } }
              last.fifo { }
            }
            aws { region = us-east-1, accountId = 000000000000 }
            """.replace("\n", "\r\n");

    @TempDir
    private Path folder;

    @Test
    void itsQueuesAreMadeAndWhatCannotBeHonouredIsNamed() throws IOException {
        Files.writeString(folder.resolve("more.conf"), "queues.audit {}");
        Path file = write(FILE);
        List<String> notices = new ArrayList<>();
        ElasticMqFile.read(file, notices::add);

        assertThat(notices)
                .extracting(notice ->
                        notice.replaceFirst(".*elasticmq.conf, ", "").replaceFirst(" is not honoured.*|,.*", ""))
                .containsExactlyInAnyOrder(
                        "line 4: 'bind-hostname'",
                        "line 6: 'messages-storage'",
                        "line 10: 'delay'",
                        "line 15: 'copyTo'");
        try (Configured server = new Configured(folder, file, "--store=memory")) {
            assertThat(server.aws.sqs("ListQueues", "{}").path("QueueUrls"))
                    .extracting(url -> url.asString().replaceFirst(".*/000000000000/", ""))
                    .containsExactly("audit", "last.fifo", "ordered.fifo", "work", "work-dead");
            assertThat(server.attributesOf("work").toString())
                    .contains(
                            "\"VisibilityTimeout\":\"120\"",
                            "\"DelaySeconds\":\"2\"",
                            ":work-dead",
                            "maxReceiveCount\\\":3");
            assertThat(server.attributesOf("ordered.fifo").toString())
                    .contains("\"ContentBasedDeduplication\":\"true\"", ":last.fifo");
            assertThat(server.aws.sqs("ListQueueTags", "{'QueueUrl': 'work'}").toString())
                    .contains("คลัง");
            assertThat(RawHttp.get(server.server.endpoint() + "/health").statusCode())
                    .isEqualTo(200);
        }
    }

    @Test
    void everyClientFindsTheQueuesWhateverItSignsFor() throws IOException {
        Path file = write("queues { work {} }, aws { region = us-west-2, accountId = queue }");

        try (Configured server = new Configured(folder, file, "--store=memory")) {
            for (String scope : List.of("x/20260101/elasticmq", "111122223333/20260101/eu-west-1")) {
                assertThat(RawHttp.get(
                                        server.server.endpoint()
                                                + "/queue/work?Action=GetQueueAttributes&AttributeName.1=QueueArn",
                                        "Authorization",
                                        "AWS4-HMAC-SHA256 Credential=" + scope + "/sqs/aws4_request")
                                .body())
                        .contains("arn:aws:sqs:us-west-2:000000000000:work");
            }
        }
    }

    @Test
    void aQueuesOwnNameMayBeAmongItsAttributesOnlyWithThatFile() throws IOException {
        String create = "{'QueueName': 'q', 'Attributes': {'QueueName': '%s', 'DelaySeconds': '5'}}";

        try (Configured server = new Configured(folder, write("queues { work {} }"), "--store=memory")) {
            server.aws.sqs("CreateQueue", create, "q");
            assertThat(server.attributesOf("q").path("DelaySeconds").asString()).isEqualTo("5");
            assertThatThrownBy(() -> server.aws.sqs("CreateQueue", create, "other"))
                    .hasMessageContaining("Unknown Attribute QueueName");
        }
        try (Configured server = Configured.withYaml(folder, "queues: [work]", "--store=memory")) {
            assertThatThrownBy(() -> server.aws.sqs("CreateQueue", create, "q"))
                    .hasMessageContaining("Unknown Attribute QueueName");
        }
    }

    @Test
    void theNodesAddressBecomesThePublicUrl() throws IOException {
        Path file = write("node-address { protocol = https, host = sqs.example, port = 443, context-path = mq }");

        assertThat(Configured.options(folder, file).publicUrl()).hasToString("https://sqs.example:443/mq");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        queue { b {} }                                                   | the nearest key is 'queues'
        queues { a { dellay = 1s } }                                     | the nearest key is 'delay'
        queues.a.deadLetterQueue { name = b, maxReceiveCount = 4 }       | the nearest key is 'deadLettersQueue'
        rest-sqs { bind-adress = x }                                     | 'bind-adress' is not honoured
        queues { a { delay = 1 day } }                                   | 86400 becomes 900
        queues.a.deadLettersQueue { name = b, maxReceiveCount = 0 }      | 0 becomes 1
        queues.a.deadLettersQueue { name = a, maxReceiveCount = 1 }      | another queue of the same type
        queues.f { fifo = true, deadLettersQueue { name = a, maxReceiveCount = 1 } } | another queue of the same type
        queues { "with.dots" {} }                                        | a queue's name has
        include url("http://127.0.0.1:1/a.conf")                         | Khlong follows none
        include "http://127.0.0.1:1/a.conf"                              | Khlong follows none
        """)
    void whatElasticMqStartsWithIsAWarningAndNoMore(String line, String notice) throws IOException {
        Path file = write("queues.a {}\n" + line);
        List<String> notices = new ArrayList<>();
        ElasticMqFile.read(file, notices::add);

        assertThat(notices).singleElement().asString().contains(notice);
        try (Configured server = new Configured(folder, file, "--store=memory")) {
            assertThat(server.receive("a")).isEmpty();
        }
    }

    @Test
    void aYamlFileWithThatEndingIsStillYaml() throws IOException {
        assertThat(Configured.options(folder, write("enforce-quotas: true\n")).enforceQuotas())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            queues.a.deadLettersQueue { name = b }   | , line 2: 'deadLettersQueue' needs a maxReceiveCount
            queues { a { delay = soon } }            | , line 2: 'delay' must be a time
            queues { a {                             | , line 2:
            include "elasticmq.conf"                 | : it includes itself
            """)
    void aMistakeStopsTheStart(String line, String message) {
        assertThatThrownBy(() -> new Configured(folder, write("# Queues\n" + line), "--store=memory"))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("elasticmq.conf" + message);
    }

    private Path write(String content) throws IOException {
        return Files.writeString(folder.resolve("elasticmq.conf"), content);
    }
}
