package io.khlong.internal.system.kinesis;

import static io.khlong.internal.system.kinesis.TestStreamQueue.bodies;
import static io.khlong.internal.system.kinesis.TestStreamQueue.onDemandStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.AccessDeniedException;
import software.amazon.awssdk.services.kinesis.model.QueueStreamConfiguration;

class QueueAccessTest {
    @RegisterExtension
    static final TestServer SERVER = Keys.server(Keys.limited(
            "queues-only",
            Keys.OWNERS_ACCOUNT,
            "{'Effect':'Allow','Action':'kinesis:*','Resource':'arn:aws:kinesis:*:*:queue/*'}"));

    private final KinesisClient owner = as(Keys.OWNER);
    private final TestStream stream = onDemandStream(owner);
    private final TestStreamQueue queue = TestStreamQueue.on(stream);

    private static KinesisClient as(String key) {
        return SERVER.client(KinesisClient.builder(), key, Clients.REGION);
    }

    @Test
    void onlyTheQueuesOwnPolicyOpensItToAnotherAccountAndOnlyToConsumeIt() {
        TestStreamQueue shared = new TestStreamQueue(as(Keys.STRANGER), queue.name(), queue.arn());
        stream.put("key", "a");
        share(stream.arn());
        assertThatThrownBy(shared::receive).isInstanceOf(AccessDeniedException.class);

        share(queue.arn());
        assertThat(shared.acknowledge(shared.receive()).successful()).hasSize(1);
        assertThatThrownBy(shared::delete).isInstanceOf(AccessDeniedException.class);
        assertThatThrownBy(() -> shared.kinesis().getResourcePolicy(request -> request.resourceARN(queue.arn())))
                .isInstanceOf(AccessDeniedException.class);
        assertThatThrownBy(new TestStreamQueue(shared.kinesis(), "", queue.arn() + "x")::receive)
                .isInstanceOf(AccessDeniedException.class);
    }

    @Test
    void aKeyForQueuesCanConsumeOneButNeedsTheStreamToCreateOne() {
        KinesisClient limited = as("queues-only");
        stream.put("key", "a");
        assertThat(bodies(new TestStreamQueue(limited, queue.name(), queue.arn()).receive()))
                .containsExactly("a");
        assertThatThrownBy(() -> limited.createQueue(request -> request.queueName("q")
                        .streamConfigurationList(QueueStreamConfiguration.builder()
                                .streamARN(stream.arn())
                                .build())))
                .isInstanceOf(AccessDeniedException.class)
                .hasMessageContaining("kinesis:AssociateStreamsWithQueue");
    }

    private void share(String arn) {
        owner.putResourcePolicy(request -> request.resourceARN(arn)
                .policy(Keys.policy("{'Effect':'Allow','Principal':{'AWS':'" + Keys.STRANGERS_ACCOUNT
                        + "'},'Action':'kinesis:*','Resource':'*'}")));
    }
}
