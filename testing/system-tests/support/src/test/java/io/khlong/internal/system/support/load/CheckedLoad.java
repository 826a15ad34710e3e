package io.khlong.internal.system.support.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Destinations;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps all four services busy, and checks what comes out against a ledger of what was acknowledged. Any of its endpoints
 * may be down, or answer 5xx, for a while: each call goes to one after another until it is answered.
 *
 * <pre>
 * standard queue, FIFO queue
 * topic      -> raw queue, webhook, delivery stream
 * topic      -> queue of signed envelopes
 * FIFO topic -> FIFO queue
 * stream     -> shard readers, delivery stream
 * delivery stream
 * </pre>
 */
public final class CheckedLoad implements AutoCloseable {
    private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(60);
    private static final Duration SIGNED_INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_VIOLATIONS = 50;
    private static final int MAX_BATCH = 9;
    private static final int SHARDS = 2;

    /** {@code failedOutright} counts the calls that were still failing when the patience ran out. */
    public record CallCounts(
            long answered, long failedOutright, Map<RawAws.Failure.Kind, Long> failedAttempts, Duration slowest) {}

    /** A violation is a message that was lost, damaged, out of order or duplicated, or that returned after its deletion. */
    public record Report(long acknowledged, long delivered, CallCounts calls, List<String> violations) {}

    private final String prefix = TestServer.uniqueName() + "-";
    private final Calls calls;
    private final Duration interval;
    private final Destinations destinations = new Destinations();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> violations = new ArrayList<>();
    private final List<Ledger> ledgers = new ArrayList<>();
    private final List<Ledger> busyLedgers = new ArrayList<>();
    private final List<Tally> tallies = new ArrayList<>();
    private final List<QueueReader> queues = new ArrayList<>();
    private final List<CompletableFuture<Void>> senders = new ArrayList<>();
    private final Ledger streamLedger = new Ledger(false);
    private volatile boolean sending = true;

    /**
     * Creates resources of its own, and starts.
     *
     * @param endpoints is asked before each attempt, so a server may come back on another port
     * @param interval between the batches of each of the twelve senders; a batch averages five messages
     * @param patience how long a client would go on retrying a call
     */
    public CheckedLoad(Supplier<List<URI>> endpoints, Duration interval, Duration patience) throws IOException {
        this.calls = new Calls(endpoints, patience);
        this.interval = interval;
        try {
            startQueue(prefix + "standard");
            startQueue(prefix + "ordered.fifo");
            startTopic();
            startSignedTopic();
            startFifoTopic();
            startStream();
            startDeliveryStream();
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    public long acknowledged() {
        return ledgers.stream().mapToLong(Ledger::acknowledged).sum();
    }

    /** While they are down, webhooks and Firehose's endpoints take nothing. */
    public void setDestinationsDown(boolean down) {
        destinations.setDown(down);
    }

    /** Returns once every busy resource has acknowledged a call that began after this one. */
    public void awaitProgress() {
        for (Map.Entry<Ledger, Long> before : busyLedgers.stream()
                .collect(Collectors.toMap(each -> each, Ledger::acknowledged))
                .entrySet()) {
            long enough = before.getValue() + (long) Ledger.LANES * MAX_BATCH;
            Await.until("the load goes on", () -> before.getKey().acknowledged() > enough || hasViolations());
        }
    }

    /** Stops sending, waits for everything to arrive, and reads the stream once more from its start. A server must be up. */
    public Report finish() {
        finishWithoutRereading();
        Tally again = tally("stream, read again", streamLedger, true);
        for (int shard = 0; shard < SHARDS; shard++) {
            ShardReader reader = new ShardReader(calls, prefix + "stream", shard, again);
            while (reader.read()) {
                // To the end of the shard.
            }
        }
        again.reportLosses();
        return report();
    }

    /** For a run so long that the start of the stream has expired. */
    public Report finishWithoutRereading() {
        sending = false;
        Await.until("the last batches are acknowledged", () -> senders.stream().allMatch(CompletableFuture::isDone));
        long before;
        do {
            before = delivered();
        } while (!Await.holdsWithin(DRAIN_PATIENCE, () -> tallies.stream().allMatch(Tally::isComplete))
                && delivered() > before);
        tallies.forEach(Tally::reportLosses);
        if (!Await.holdsWithin(DRAIN_PATIENCE, () -> queues.stream().allMatch(QueueReader::isEmpty))) {
            violated("a queue still counts messages that it does not deliver");
        }
        return report();
    }

    private void startQueue(String name) {
        Ledger ledger = new Ledger(name.endsWith(".fifo"));
        QueueReader reader = readQueue(name, ledger);
        keepReading(reader::read);
        send(ledger, (aws, batch) -> Batches.toQueue(aws, name, batch));
    }

    private void startTopic() {
        Ledger ledger = new Ledger(false);
        String topic = calls.make(aws -> aws.sns("CreateTopic", "Name", prefix + "topic"))
                .path("TopicArn")
                .asString();
        subscribeQueue(topic, prefix + "raw", true, ledger);

        subscribe(topic, "http", destinations.webhook("webhook", tally("webhook", ledger, false)::arrived), true);
        String token = destinations.awaitConfirmationToken("webhook");
        calls.make(aws -> aws.sns("ConfirmSubscription", "TopicArn", topic, "Token", token));
        createDeliveryStream("from-topic", "'DeliveryStreamType': 'DirectPut'", ledger);
        subscribe(
                topic,
                "firehose",
                RawAws.arn("firehose", "deliverystream/" + prefix + "from-topic"),
                true,
                "Attributes.entry.2.key",
                "SubscriptionRoleArn",
                "Attributes.entry.2.value",
                "arn:aws:iam::000000000000:role/any");
        send(ledger, (aws, batch) -> Batches.toTopic(aws, topic, batch));
    }

    /** A signature costs as much as hundreds of messages, so this topic gets few. */
    private void startSignedTopic() {
        Ledger ledger = new Ledger(false);
        String topic = calls.make(aws -> aws.sns("CreateTopic", "Name", prefix + "signed"))
                .path("TopicArn")
                .asString();
        subscribeQueue(topic, prefix + "enveloped", false, ledger);
        send(ledger, SIGNED_INTERVAL, 1, (aws, batch) -> Batches.toTopic(aws, topic, batch));
    }

    private void startFifoTopic() {
        Ledger ledger = new Ledger(true);
        String topic = calls.make(aws -> aws.sns(
                        "CreateTopic",
                        "Name",
                        prefix + "topic.fifo",
                        "Attributes.entry.1.key",
                        "FifoTopic",
                        "Attributes.entry.1.value",
                        "true"))
                .path("TopicArn")
                .asString();
        subscribeQueue(topic, prefix + "subscriber.fifo", true, ledger);
        send(ledger, (aws, batch) -> Batches.toTopic(aws, topic, batch));
    }

    private void startStream() {
        String name = prefix + "stream";
        calls.make(aws -> aws.kinesis("CreateStream", "{'StreamName': '%s', 'ShardCount': %d}", name, SHARDS));
        Tally tally = tally("stream", streamLedger, true);
        for (int shard = 0; shard < SHARDS; shard++) {
            keepReading(new ShardReader(calls, name, shard, tally)::read);
        }
        createDeliveryStream("from-stream", """
                'DeliveryStreamType': 'KinesisStreamAsSource', 'KinesisStreamSourceConfiguration':
                  {'KinesisStreamARN': '%s', 'RoleARN': 'arn:aws:iam::000000000000:role/any'}""".formatted(RawAws.arn("kinesis", "stream/" + name)), streamLedger);
        send(streamLedger, (aws, batch) -> Batches.toStream(aws, name, batch));
    }

    private void startDeliveryStream() {
        Ledger ledger = new Ledger(false);
        createDeliveryStream("direct", "'DeliveryStreamType': 'DirectPut'", ledger);
        send(ledger, (aws, batch) -> Batches.toDeliveryStream(aws, prefix + "direct", batch));
    }

    private void createDeliveryStream(String name, String source, Ledger ledger) {
        String destination = destinations.firehoseEndpoint(name, tally(name, ledger, true)::arrived);
        calls.make(aws -> aws.firehose(
                "CreateDeliveryStream", "{'DeliveryStreamName': '%s', %s, %s}", prefix + name, source, destination));
    }

    private void subscribeQueue(String topic, String queue, boolean raw, Ledger ledger) {
        readQueue(queue, ledger);
        subscribe(topic, "sqs", RawAws.arn("sqs", queue), raw);
    }

    private void subscribe(String topic, String protocol, String endpoint, boolean raw, String... more) {
        Stream<String> usual = Stream.of(
                "TopicArn",
                topic,
                "Protocol",
                protocol,
                "Endpoint",
                endpoint,
                "Attributes.entry.1.key",
                "RawMessageDelivery",
                "Attributes.entry.1.value",
                String.valueOf(raw));
        String[] parameters = Stream.concat(usual, Stream.of(more)).toArray(String[]::new);
        calls.make(aws -> aws.sns("Subscribe", parameters));
    }

    private QueueReader readQueue(String name, Ledger ledger) {
        boolean fifo = name.endsWith(".fifo");
        calls.make(aws -> aws.sqs(
                "CreateQueue", "{'QueueName': '%s', 'Attributes': {%s}}", name, fifo ? "'FifoQueue': 'true'" : ""));
        QueueReader reader = new QueueReader(calls, name, tally(name, ledger, fifo));
        queues.add(reader);
        keepReading(reader::read);
        return reader;
    }

    private Tally tally(String name, Ledger ledger, boolean ordered) {
        Tally tally = new Tally(name, ledger, ordered, this::violated);
        tallies.add(tally);
        return tally;
    }

    private void keepReading(BooleanSupplier read) {
        var unused = run(() -> {
            while (true) {
                Await.pause(read.getAsBoolean() ? Duration.ZERO : interval);
            }
        });
    }

    private void send(Ledger ledger, ToIntBiFunction<RawAws, List<Ledger.Item>> call) {
        busyLedgers.add(ledger);
        send(ledger, interval, MAX_BATCH, call);
    }

    private void send(Ledger ledger, Duration between, int maxBatch, ToIntBiFunction<RawAws, List<Ledger.Item>> call) {
        ledgers.add(ledger);
        IntStream.range(0, Ledger.LANES)
                .forEach(lane -> senders.add(run(() -> {
                    while (sending) {
                        long startedAt = System.nanoTime();
                        List<Ledger.Item> batch =
                                ledger.next(lane, ThreadLocalRandom.current().nextInt(maxBatch) + 1);
                        int failed = calls.make(aws -> attempt(ledger, batch, () -> call.applyAsInt(aws, batch)));
                        assertThat(failed).as("failed entries").isZero();
                        ledger.acknowledge(batch);
                        Await.pause(between.minusNanos(System.nanoTime() - startedAt));
                    }
                })));
    }

    private static int attempt(Ledger ledger, List<Ledger.Item> batch, Supplier<Integer> call) {
        ledger.attempting(batch);
        try {
            return call.get();
        } catch (RawAws.Failure failure) {
            if (failure.kind() == RawAws.Failure.Kind.UNREACHABLE) {
                ledger.wentNowhere(batch);
            }
            throw failure;
        }
    }

    private CompletableFuture<Void> run(Runnable task) {
        return CompletableFuture.runAsync(task, threads).exceptionally(failure -> {
            if (!threads.isShutdown()) {
                violated("a client had to stop: " + failure.getCause());
            }
            return null;
        });
    }

    private synchronized void violated(String promise) {
        if (violations.size() < MAX_VIOLATIONS) {
            violations.add(promise);
        }
    }

    private synchronized boolean hasViolations() {
        return !violations.isEmpty();
    }

    private long delivered() {
        return tallies.stream().mapToLong(Tally::arrivals).sum();
    }

    private Report report() {
        long delivered = delivered();
        synchronized (this) {
            return new Report(acknowledged(), delivered, calls.counts(), List.copyOf(violations));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        destinations.close();
    }
}
