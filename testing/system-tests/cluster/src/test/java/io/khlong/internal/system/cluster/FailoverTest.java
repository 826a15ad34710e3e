package io.khlong.internal.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.Relay;
import io.khlong.internal.system.support.TestServer;
import io.khlong.internal.system.support.load.CheckedLoad;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import tools.jackson.databind.JsonNode;

/**
 * Three processes on a primary with a synchronous standby, through one fault after another. Each fault strikes under a
 * checked load of its own.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverTest {
    private static final Duration INTERVAL = Duration.ofMillis(100);

    @TempDir
    private static Path folder;

    private static LocalPostgres primary;
    private static LocalPostgres standby;
    private static Relay toPrimary;
    private static Nodes nodes;
    private static Ownership ownership;

    private CheckedLoad load;
    private volatile List<URI> endpoints;

    @BeforeAll
    static void startCluster() throws IOException {
        primary = LocalPostgres.create();
        standby = primary.addSynchronousStandby();
        toPrimary = new Relay(List.of(primary.port()));
        nodes = new Nodes(LocalPostgres.urlThrough(toPrimary.port(), standby.port()), folder);
        ownership = new Ownership(primary, "public");
    }

    @AfterAll
    static void stopCluster() throws Exception {
        for (AutoCloseable part : new AutoCloseable[] {nodes, toPrimary, standby, primary}) {
            if (part != null) {
                part.close();
            }
        }
    }

    @BeforeEach
    void startLoad() throws IOException {
        ownership.awaitSpreadOver(Nodes.COUNT);
        endpoints = nodes.endpoints();
        load = new CheckedLoad(() -> endpoints, INTERVAL, Duration.ofMinutes(1));
        load.awaitProgress();
    }

    @AfterEach
    void checkLoad() throws IOException {
        try {
            load.awaitProgress();
            CheckedLoad.Report report = load.finish();
            System.out.println(report);
            assertThat(report.violations()).as(nodes.output()).isEmpty();
            assertThat(nodes.output()).doesNotContain(LocalPostgres.PASSWORD).doesNotContain("\tat ");
        } finally {
            load.close();
        }
    }

    @Test
    @Order(1)
    void aRollingRestartFailsNoCallOfAClientWithDefaultRetries() throws IOException {
        try (Relay balancer = new Relay(nodes.ports());
                SqsClient sqs = SqsClient.builder()
                        .endpointOverride(balancer.endpoint())
                        .region(Region.of(Clients.REGION))
                        .credentialsProvider(
                                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                        .build()) {
            AtomicBoolean restarting = new AtomicBoolean(true);
            ExecutorService threads = Executors.newCachedThreadPool();
            List<CompletableFuture<Integer>> clients = IntStream.range(0, 6)
                    .mapToObj(n -> CompletableFuture.supplyAsync(() -> passMessages(sqs, restarting), threads))
                    .toList();
            threads.shutdown();
            for (int node = 0; node < Nodes.COUNT; node++) {
                nodes.process(node).terminate();
                assertThat(primary.execute("SELECT count(*) FROM khlong_nodes"))
                        .as("it left, with no lease to run out")
                        .isEqualTo("2");
                nodes.start(node);
                ownership.awaitSpreadOver(Nodes.COUNT);
            }
            restarting.set(false);
            assertThat(clients.stream().map(CompletableFuture::join)).allMatch(passed -> passed > 0);
        }
    }

    private static int passMessages(SqsClient sqs, AtomicBoolean goOn) {
        String url = sqs.createQueue(queue -> queue.queueName(TestServer.uniqueName()))
                .queueUrl();
        int passed = 0;
        while (goOn.get()) {
            sqs.sendMessage(send -> send.queueUrl(url).messageBody("passing"));
            for (Message message : sqs.receiveMessage(
                            receive -> receive.queueUrl(url).waitTimeSeconds(1))
                    .messages()) {
                sqs.deleteMessage(delete -> delete.queueUrl(url).receiptHandle(message.receiptHandle()));
                passed++;
            }
            Await.pause(Duration.ofMillis(50));
        }
        return passed;
    }

    @Test
    @Order(2)
    void anotherNodeTakesOverFromOneThatIsKilled() throws IOException {
        String queue = newQueue();
        int owner = ownerOf(queue);
        send(owner, queue, "before");

        nodes.process(owner).kill();

        assertThat(receiveEventually(next(owner), queue)).containsExactly("before");
        ownership.awaitSpreadOver(Nodes.COUNT - 1);
        load.awaitProgress();
        nodes.start(owner);
    }

    @Test
    @Order(3)
    void aNodeThatWasFrozenPastItsLeaseGivesNoStaleAnswerAndJoinsAgain() throws IOException {
        String queue = newQueue();
        int owner = ownerOf(queue);
        nodes.signal(owner, "STOP");
        try {
            ownership.awaitSpreadOver(Nodes.COUNT - 1);
            eventually(() -> api(next(owner)).sqs("TagQueue", "{'QueueUrl': '%s', 'Tags': {'seen': 'later'}}", queue));
            // It waits in the frozen node's socket, to be read the moment that the node wakes.
            CompletableFuture<String> read = CompletableFuture.supplyAsync(() -> eventually(() -> api(owner)
                    .sqs("ListQueueTags", "{'QueueUrl': '%s'}", queue)
                    .path("Tags")
                    .path("seen")
                    .asString()));
            Await.pause(Duration.ofMillis(300));
            nodes.signal(owner, "CONT");
            assertThat(read.join()).isEqualTo("later");
        } finally {
            nodes.signal(owner, "CONT");
        }
        ownership.awaitSpreadOver(Nodes.COUNT);
        assertThat(nodes.output()).contains("was evicted");
    }

    @Test
    @Order(4)
    void aCommitWhoseReplyIsLostIsNotClaimedAndItsRetryIsNoDuplicate() {
        String queue = newQueue();
        toPrimary.loseTheAnswerTo("in doubt");

        assertThatThrownBy(() -> send(0, queue, "in doubt")).hasMessageContaining(": 503 ");

        assertThat(eventually(() -> api(0).sqs(
                                        "GetQueueAttributes", "{'QueueUrl': '%s', 'AttributeNames': ['All']}", queue))
                        .path("Attributes")
                        .path("ApproximateNumberOfMessages")
                        .asString())
                .as("the commit did land")
                .isEqualTo("1");
        eventually(() -> send(1, queue, "in doubt"));
        eventually(() -> send(2, queue, "next"));
        assertThat(receiveEventually(0, queue)).containsExactly("in doubt", "next");
    }

    @Test
    @Order(5)
    void whileTheDatabaseIsDownCallsFailAndNodesAreAliveButNotReady() {
        String queue = newQueue();
        send(0, queue, "before");

        primary.crash();
        try {
            for (int node = 0; node < Nodes.COUNT; node++) {
                int asked = node;
                assertThatThrownBy(() -> send(asked, queue, "during")).hasMessageContaining(": 503 ");
                Await.until("not ready", () -> statusOf(asked, "health") == 503);
                assertThat(statusOf(node, "health/live")).isEqualTo(200);
            }
        } finally {
            primary.start();
        }

        Await.until("ready", () -> IntStream.range(0, Nodes.COUNT).allMatch(node -> statusOf(node, "health") == 200));
        assertThat(receiveEventually(1, queue)).containsExactly("before");
    }

    @Test
    @Order(6)
    void theNodesFollowAPromotedStandby() {
        String queue = newQueue();
        send(0, queue, "before");

        primary.crash();
        standby.promote();

        assertThat(receiveEventually(1, queue)).containsExactly("before");
        ownership = new Ownership(standby, "public");
        ownership.awaitSpreadOver(Nodes.COUNT);
    }

    private static String newQueue() {
        String name = TestServer.uniqueName() + ".fifo";
        String attributes = "{'FifoQueue': 'true', 'ContentBasedDeduplication': 'true'}";
        eventually(() -> api(0).sqs("CreateQueue", "{'QueueName': '%s', 'Attributes': %s}", name, attributes));
        return name;
    }

    private static int ownerOf(String queue) {
        return nodes.endpoints()
                .indexOf(ownership.ownerOf(new Address("queue", Clients.ACCOUNT, Clients.REGION, queue)));
    }

    private static int next(int node) {
        return (node + 1) % Nodes.COUNT;
    }

    private static RawAws api(int node) {
        return new RawAws(nodes.endpoint(node));
    }

    private static int statusOf(int node, String route) {
        return RawHttp.get(nodes.endpoint(node) + "/_khlong/" + route).statusCode();
    }

    private static JsonNode send(int node, String queue, String body) {
        return api(node)
                .sqs("SendMessage", "{'QueueUrl': '%s', 'MessageBody': '%s', 'MessageGroupId': 'g'}", queue, body);
    }

    private static List<String> receiveEventually(int node, String queue) {
        String request = "{'QueueUrl': '%s', 'MaxNumberOfMessages': 10, 'ReceiveRequestAttemptId': 'once'}";
        return eventually(() -> api(node).sqs("ReceiveMessage", request, queue)).findValuesAsString("Body");
    }

    /** Repeats a call for as long as it gets a 5xx. */
    private static <T> T eventually(Supplier<T> call) {
        List<T> answer = new ArrayList<>();
        Await.until("the call is answered", () -> {
            try {
                return answer.add(call.get());
            } catch (RawAws.Failure failure) {
                assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(RawAws.Failure.Kind.SERVER_ERROR);
                return false;
            }
        });
        return answer.get(0);
    }
}
