package io.khlong.internal.system.upgrade;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Destinations;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import tools.jackson.databind.JsonNode;

/**
 * A server whose state is being written or checked.
 *
 * @param notes what the writing release told its clients, such as ids and tokens
 */
record Site(RawAws aws, Path data, Destinations destinations, Properties notes, boolean onDatabase) {
    static final String ROLE = "arn:aws:iam::000000000000:role/any";

    void note(String name, JsonNode value) {
        notes.setProperty(name, value.stringValue());
    }

    String noted(String name) {
        return requireNonNull(notes.getProperty(name), name);
    }

    void advance(Duration jump) {
        RawHttp.advanceClock(aws.endpoint(), jump);
    }

    void createQueue(String name, String attributes) {
        aws.sqs("CreateQueue", "{'QueueName': '%s', 'Attributes': {%s}}", name, attributes);
    }

    JsonNode receive(String queue, String more) {
        return aws.sqs("ReceiveMessage", """
                {'QueueUrl': '%s', 'MaxNumberOfMessages': 10, 'VisibilityTimeout': 3600,
                 'MessageSystemAttributeNames': ['All'], 'MessageAttributeNames': ['All'], %s}""", queue, more.isEmpty() ? "'WaitTimeSeconds': 0" : more)
                .path("Messages");
    }

    /** Waits for at least so many, and returns all that there are. They stay in flight for an hour. */
    List<JsonNode> messages(String queue, int count) {
        List<JsonNode> messages = new ArrayList<>();
        Await.until(queue + " has " + count + " messages", () -> {
            JsonNode batch = receive(queue, "");
            batch.forEach(messages::add);
            return batch.isEmpty() && messages.size() >= count;
        });
        return messages;
    }

    void assertHolds(String queue, String... bodies) {
        assertThat(messages(queue, bodies.length))
                .map(message -> message.path("Body").asString())
                .containsExactly(bodies);
    }
}
