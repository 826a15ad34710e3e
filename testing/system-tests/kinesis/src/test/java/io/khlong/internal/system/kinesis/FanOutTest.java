package io.khlong.internal.system.kinesis;

import static io.khlong.internal.system.kinesis.TestStream.bodies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.kinesis.model.ShardIteratorType.LATEST;
import static software.amazon.awssdk.services.kinesis.model.ShardIteratorType.TRIM_HORIZON;

import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.ResourceInUseException;
import software.amazon.awssdk.services.kinesis.model.ResourceNotFoundException;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardEvent;

class FanOutTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static final Map<Protocol, KinesisAsyncClient> CLIENTS = new EnumMap<>(Protocol.class);

    private final KinesisClient kinesis = SERVER.client(KinesisClient.builder());
    private final TestStream stream = TestStream.create(kinesis, 1);
    private final String consumer = stream.registerConsumer("reader");

    @BeforeAll
    static void connect() {
        for (Protocol protocol : Protocol.values()) {
            CLIENTS.put(
                    protocol,
                    SERVER.client(KinesisAsyncClient.builder()
                            .httpClientBuilder(NettyNioAsyncHttpClient.builder().protocol(protocol))));
        }
    }

    @ParameterizedTest
    @EnumSource
    void recordsArePushedAsTheyArriveUntilTheShardEnds(Protocol protocol) throws Exception {
        stream.put("key", "backlog");
        Subscription subscription = Subscription.open(CLIENTS.get(protocol), consumer, TRIM_HORIZON);
        assertThat(bodies(subscription.next().records())).containsExactly("backlog");

        stream.put("key", "live");
        SubscribeToShardEvent live = subscription.next();
        assertThat(bodies(live.records())).containsExactly("live");
        assertThat(live.continuationSequenceNumber())
                .isGreaterThan(live.records().get(0).sequenceNumber());
        assertThat(live.hasChildShards()).isFalse();

        stream.rescale(2);
        SubscribeToShardEvent last = subscription.next();
        assertThat(last.childShards()).hasSize(2);
        assertThat(last.continuationSequenceNumber()).isNull();
        subscription.awaitEnd();
    }

    @Test
    void aConsumerThatHasStoppedFallsBehind() throws Exception {
        stream.put("key", "read");
        Subscription subscription = Subscription.open(CLIENTS.get(Protocol.HTTP2), consumer, TRIM_HORIZON);
        subscription.next();
        SERVER.advance(Duration.ofMinutes(5));
        subscription.awaitEnd();
        stream.put("key", "unread");
        SERVER.advance(Duration.ofHours(2));

        assertThat(RawHttp.get(SERVER.endpoint() + "/_khlong/api/v1/stream/consumers?name=" + stream.name())
                        .body())
                .contains("\"type\":\"fanOut\",\"name\":\"reader\"", "\"records\":1,\"age\":7200000");
        assertThat(lag()).hasLineCount(1).endsWith(" 1.0");
    }

    @Test
    void aConsumerIsBehindInEveryShardInWhichItHasNotBeenSeen() throws Exception {
        stream.put("key", "read");
        assertThat(lag()).endsWith(" 1.0");

        Subscription subscription = Subscription.open(CLIENTS.get(Protocol.HTTP2), consumer, TRIM_HORIZON);
        subscription.next();
        SERVER.advance(Duration.ofMinutes(5));
        subscription.awaitEnd();
        stream.put("key", "in the parent");
        stream.rescale(2);
        stream.put("key", "in a child");
        stream.put("other", "in a child");

        assertThat(lag()).endsWith(" 3.0");
    }

    private String lag() {
        return RawHttp.get(SERVER.endpoint() + "/_khlong/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("khlong_kinesis_consumer_lag_records")
                        && line.contains('"' + stream.name() + '"'))
                .collect(Collectors.joining("\n"));
    }

    @ParameterizedTest
    @EnumSource
    void aSubscriptionEndsNormallyAfterFiveMinutesAndCanBeRenewed(Protocol protocol) throws Exception {
        Subscription first = Subscription.open(CLIENTS.get(protocol), consumer, LATEST);
        SERVER.advance(Duration.ofMinutes(5));
        first.awaitEnd();

        Subscription second = Subscription.open(CLIENTS.get(protocol), consumer, LATEST);
        stream.put("key", "renewed");
        assertThat(bodies(second.next().records())).containsExactly("renewed");
    }

    @ParameterizedTest
    @EnumSource
    void aRecordLargerThanAnEventAndAWindowArrivesWhole(Protocol protocol) throws Exception {
        kinesis.updateMaxRecordSize(request -> request.streamARN(stream.arn()).maxRecordSizeInKiB(10_240));
        Subscription subscription = Subscription.open(CLIENTS.get(protocol), consumer, LATEST);
        stream.put("key", "x".repeat(9 << 20));

        assertThat(bodies(subscription.next().records()))
                .extracting(String::length)
                .containsExactly(9 << 20);
    }

    @Test
    void aLaterSubscriptionTakesOver() throws Exception {
        Subscription older = subscribe();
        assertThatThrownBy(this::subscribe).hasCauseInstanceOf(ResourceInUseException.class);

        SERVER.advance(Duration.ofSeconds(5));
        Subscription newer = subscribe();
        assertThatThrownBy(older::awaitEnd).hasCauseInstanceOf(ResourceInUseException.class);
        stream.put("key", "for the newer");
        assertThat(bodies(newer.next().records())).containsExactly("for the newer");
    }

    @Test
    void deregisteringOrDeletingEndsASubscriptionWithTheReason() throws Exception {
        Subscription deregistered = subscribe();
        Subscription deleted = Subscription.open(CLIENTS.get(Protocol.HTTP2), stream.registerConsumer("other"), LATEST);

        kinesis.deregisterStreamConsumer(request -> request.consumerARN(consumer));
        assertThatThrownBy(deregistered::awaitEnd)
                .hasCauseInstanceOf(ResourceNotFoundException.class)
                .hasMessageContaining("Consumer reader");
        kinesis.deleteStream(request -> request.streamName(stream.name()).enforceConsumerDeletion(true));
        assertThatThrownBy(deleted::awaitEnd).hasCauseInstanceOf(ResourceNotFoundException.class);
    }

    private Subscription subscribe() throws Exception {
        return Subscription.open(CLIENTS.get(Protocol.HTTP2), consumer, LATEST);
    }
}
