package io.khlong.internal.kinesis.config;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.kinesis.model.CreateQueueInput;
import io.khlong.internal.kinesis.model.DeadLetterConfiguration;
import io.khlong.internal.kinesis.model.DescribeQueueInput;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.ListQueuesInput;
import io.khlong.internal.kinesis.model.ListQueuesOutput;
import io.khlong.internal.kinesis.model.QueueAttributes;
import io.khlong.internal.kinesis.model.QueueDescription;
import io.khlong.internal.kinesis.model.QueueStartingPosition;
import io.khlong.internal.kinesis.model.QueueStreamConfiguration;
import io.khlong.internal.kinesis.model.QueueSummary;
import io.khlong.internal.kinesis.model.UpdateQueueInput;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.wire.aws.LocalClient;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A queue of a stream in the config file. Its starting position matters only when it is created. */
final class DeclaredStreamQueue {
    private static final String START = "starting-position";
    private static final String VISIBILITY = "visibility-timeout-seconds";
    private static final String MAX_RECEIVES = "max-receive-count";

    final ConfigSection section;
    private final QueueStreamConfiguration source;
    private final DeclaredAttachments attached;
    private final QueueAttributes attributes;

    DeclaredStreamQueue(String streamArn, ConfigNode node) {
        section = new ConfigSection(node, List.of(START, VISIBILITY, MAX_RECEIVES, "policy", "tags"));
        source = new QueueStreamConfiguration(
                streamArn, section.get(START).map(DeclaredStreamQueue::startIn).orElse(null));
        attached = new DeclaredAttachments(section);
        attributes = new QueueAttributes(
                section.get(VISIBILITY).map(ConfigNode::integer).orElse(null),
                section.get(MAX_RECEIVES)
                        .map(DeclaredStreamQueue::deadLettersIn)
                        .orElse(null));
    }

    private static QueueStartingPosition startIn(ConfigNode node) {
        if (List.of("LATEST", "TRIM_HORIZON").contains(node.text())) {
            return new QueueStartingPosition(node.text(), null);
        }
        try {
            return new QueueStartingPosition("AT_TIMESTAMP", Instant.parse(node.text()));
        } catch (DateTimeParseException e) {
            throw node.mistake("'" + START + "' must be LATEST, TRIM_HORIZON or a time such as 2027-01-01T00:00:00Z");
        }
    }

    private static DeadLetterConfiguration deadLettersIn(ConfigNode node) {
        return node.text().equalsIgnoreCase("none")
                ? new DeadLetterConfiguration("NONE", null)
                : new DeadLetterConfiguration("BUILT_IN", node.integer());
    }

    void apply(LocalClient kinesis) {
        String name = section.node().key();
        Optional<QueueSummary> found = Stream.iterate(
                        list(kinesis, null),
                        Objects::nonNull,
                        page -> page.nextToken() == null ? null : list(kinesis, page.nextToken()))
                .flatMap(page -> requireNonNull(page.queueSummaries()).stream())
                .filter(queue -> queue.queueName().equals(name))
                .findFirst();
        QueueDescription queue = found.isEmpty()
                ? kinesis.call(
                                KinesisOperations.CREATE_QUEUE,
                                new CreateQueueInput(name, List.of(source), attributes, null))
                        .queueDescription()
                : kinesis.call(
                                KinesisOperations.DESCRIBE_QUEUE,
                                new DescribeQueueInput(found.get().queueArn()))
                        .queueDescription();
        String streamArn =
                requireNonNull(queue.streamConfigurationList()).get(0).streamArn();
        if (!streamArn.equals(source.streamArn())) {
            throw section.node().mistake("the queue '" + name + "' already exists, on " + streamArn);
        }
        DeclaredStream.awaitActive(queue.queueStatus());
        QueueAttributes now = requireNonNull(queue.queueAttributes());
        if (differs(attributes.visibilityTimeoutSeconds(), now.visibilityTimeoutSeconds())
                || differs(attributes.deadLetterConfiguration(), now.deadLetterConfiguration())) {
            DeclaredStream.awaitActive(
                    kinesis.call(KinesisOperations.UPDATE_QUEUE, new UpdateQueueInput(queue.queueArn(), attributes))
                            .queueDescription()
                            .queueStatus());
        }
        attached.attachTo(kinesis, queue.queueArn());
    }

    private static ListQueuesOutput list(LocalClient kinesis, @Nullable String token) {
        return kinesis.call(KinesisOperations.LIST_QUEUES, new ListQueuesInput(10_000, token, null));
    }

    private static boolean differs(@Nullable Object wanted, @Nullable Object actual) {
        return wanted != null && !wanted.equals(actual);
    }
}
