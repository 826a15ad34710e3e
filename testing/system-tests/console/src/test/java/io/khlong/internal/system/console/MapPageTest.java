package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class MapPageTest extends ServicePages {
    @Test
    void crowdsAreFoldedAndKeepTheirDeadLetterEdges() {
        aws.queue("shared-dead");
        String topic = aws.topic("events");
        IntStream.range(0, 100).parallel().forEach(n -> {
            queueWithDeadLetters("work-" + n, "shared-dead");
            aws.queue("tenant-" + n + "-dead");
            queueWithDeadLetters("tenant-" + n, "tenant-" + n + "-dead");
            aws.subscribe(topic, "sqs", aws.arn("sqs", "tenant-" + n), Map.of());
        });
        visit("");
        BROWSER.expect(".map", "shared-dead", "work-…", "tenant-…");
        assertThat(BROWSER.textOf(".crowd b").lines()).containsExactly("100 queues", "100 queues", "100 queues");
        assertThat(BROWSER.count(".edge.dead_letter")).isEqualTo(2);
        assertThat(BROWSER.count(".edge.subscription")).isEqualTo(1);
        assertThat((Long) BROWSER.run("return document.querySelector('.map').offsetHeight"))
                .isLessThan(400);

        press("100 queueswork-…");
        BROWSER.fill("dialog input", "absent");
        BROWSER.expect("dialog", "Nothing found");
        BROWSER.fill("dialog input", "work-42");
        BROWSER.expect("dialog tbody", "work-42", "shared-dead");

        visit("queue/shared-dead?tab=connections");
        BROWSER.expect(".map", "100 queues", "shared-dead");
        BROWSER.click("Delete");
        BROWSER.expect("dialog", "It is the dead-letter queue of the queue work-0", "and 96 more");
    }

    @Test
    void queuesThatAreAllDifferentStillFitAndLoseNoEdge() {
        Random random = new Random(1);
        aws.queue("q0");
        for (int n = 1; n < 150; n++) {
            queueWithDeadLetters("q" + n, "q" + random.nextInt(n));
        }
        JsonNode map = aws.console("map");
        assertThat(map.path("nodes").size() + map.path("crowds").size()).isLessThanOrEqualTo(60);
        assertThat(map.path("nodes").size()
                        + map.path("crowds")
                                .valueStream()
                                .mapToInt(crowd -> crowd.path("size").asInt())
                                .sum())
                .isEqualTo(150);
        List<String> givingUp = map.path("links").findValuesAsString("from");
        assertThat(Stream.of("nodes", "crowds")
                        .flatMap(list -> map.path(list).valueStream())
                        .map(node -> node.path("id").asString()))
                .filteredOn(id -> !givingUp.contains(id))
                .containsExactly(aws.arn("sqs", "q0"));

        visit("");
        eventually(() -> assertThat(BROWSER.count(".edge.dead_letter")).isEqualTo(givingUp.size()));
    }

    @Test
    void longNamesThatDifferInTheMiddleLookDifferent() {
        List<String> teams = List.of("billing", "billion", "shipping");
        teams.forEach(team -> aws.queue("production-europe-west-platform-" + team + "-service-incoming-events-queue"));
        visit("");
        BROWSER.expect(".map", "production");

        assertThat(BROWSER.textOf(".node b").lines()).hasSize(3).doesNotHaveDuplicates();
        assertThat(
                        BROWSER.run(
                                "return [...document.querySelectorAll('.node b')].some(name => name.scrollHeight > name.clientHeight + 4)"))
                .isEqualTo(false);
    }

    @Test
    void theServerPageShowsMemoryAndWhatIsStored() {
        aws.send(aws.queue("orders"), "x".repeat(4096));
        visit("");
        press("Server");
        BROWSER.expect("main", "Ready", "Heap", "Messages between resources");
        press("Disk");
        BROWSER.expect("tr[data-key=queue]", "Queues", "KiB");
    }

    @Test
    void anyNodeOfAClusterShowsTheNodesAndEveryFirehosesObjects(@TempDir Path folder) {
        LocalPostgres postgres = LocalPostgres.shared();
        String store = postgres.urlOf(postgres.newSchema());
        try (KhlongServer one = node(store, folder.resolve("one"));
                KhlongServer other = node(store, folder.resolve("other"))) {
            RawAws raw = new RawAws(one.endpoint());
            // Enough that each node all but certainly holds some.
            List<String> names =
                    IntStream.range(0, 8).mapToObj(n -> "lake-" + n).toList();
            for (String name : names) {
                raw.firehose("CreateDeliveryStream", """
                        {'DeliveryStreamName': '%s', 'ExtendedS3DestinationConfiguration': {
                         'BucketARN': 'arn:aws:s3:::archive', 'RoleARN': 'arn:aws:iam::000000000000:role/any',
                         'BufferingHints': {'SizeInMBs': 1, 'IntervalInSeconds': 0}}}""", name);
                raw.firehose(
                        "PutRecord",
                        "{'DeliveryStreamName': '%s', 'Record': {'Data': '%s'}}",
                        name,
                        RawAws.base64("for " + name));
            }
            for (String name : names) {
                eventually(() -> assertThat(
                                RawHttp.get(other.endpoint() + "/_khlong/console/api/firehose/history?name=" + name)
                                        .body())
                        .contains("BUCKET", name + "-1-"));
            }

            BROWSER.open(other.endpoint() + "/_khlong/#/server?tab=nodes");
            BROWSER.expect("tbody", one.endpoint().toString(), other.endpoint() + " this one", "Serving");
            BROWSER.click("Map");
            BROWSER.expect(".map", "lake-0", "lake-7", "8 objects");
            BROWSER.click("lake-3");
            BROWSER.click("Deliveries");
            BROWSER.clickOn(".object button");
            BROWSER.expect("dialog pre", "for lake-3");
            BROWSER.open("about:blank");
        }
    }

    private static KhlongServer node(String store, Path data) {
        return KhlongServer.start(CommandLineOptions.parse(List.of("--port=0", "--data=" + data, "--store=" + store)));
    }

    private void queueWithDeadLetters(String name, String target) {
        aws.queue(
                name,
                Map.of(
                        "RedrivePolicy",
                        "{\"maxReceiveCount\":3,\"deadLetterTargetArn\":\"" + aws.arn("sqs", target) + "\"}"));
    }
}
