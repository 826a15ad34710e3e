package io.khlong.internal.sqs.config;

import static io.khlong.internal.plugin.config.AttributeKeys.DEAD_LETTER_QUEUE;
import static io.khlong.internal.plugin.config.AttributeKeys.REDRIVE_POLICY;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.AttributeKeys;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.Declared;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.JsonForm;
import io.khlong.internal.sqs.model.CreateQueueRequest;
import io.khlong.internal.sqs.model.GetQueueUrlRequest;
import io.khlong.internal.sqs.model.SetQueueAttributesRequest;
import io.khlong.internal.sqs.model.SqsErrors;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.sqs.model.TagQueueRequest;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.LocalClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue in the config file. */
public final class DeclaredQueue implements Declared {
    private static final String KEY = "queues";

    public static final DeclaredKind KIND = new DeclaredKind(KEY, "queue", "sqs", "", DeclaredQueue::new);

    private static final AttributeKeys ATTRIBUTES = new AttributeKeys(Map.ofEntries(
            Map.entry("VisibilityTimeout", ConfigNode::text),
            Map.entry("DelaySeconds", ConfigNode::text),
            Map.entry("ReceiveMessageWaitTimeSeconds", ConfigNode::text),
            Map.entry("MessageRetentionPeriod", ConfigNode::text),
            Map.entry("MaximumMessageSize", ConfigNode::text),
            Map.entry("Policy", JsonForm.TEXT::write),
            Map.entry("RedriveAllowPolicy", JsonForm.TEXT::write),
            Map.entry("ContentBasedDeduplication", AttributeKeys.FLAG),
            Map.entry("DeduplicationScope", ConfigNode::text),
            Map.entry("FifoThroughputLimit", ConfigNode::text),
            Map.entry("KmsMasterKeyId", ConfigNode::text),
            Map.entry("KmsDataKeyReusePeriodSeconds", ConfigNode::text),
            Map.entry("SqsManagedSseEnabled", AttributeKeys.FLAG)));
    private static final String RETENTION = "MessageRetentionPeriod";
    private static final String MAX_RECEIVE_COUNT = "max-receive-count";

    private final ConfigScope scope;
    private final String name;
    private final ConfigSection section;
    private final boolean fifo;
    private final Map<String, String> attributes;
    private final Map<String, String> tags;
    private final @Nullable String redrivePolicy;
    private final @Nullable String retention;

    private DeclaredQueue(ConfigScope scope, ConfigNode node) {
        this.scope = scope;
        name = node.key();
        section = new ConfigSection(
                node,
                ATTRIBUTES.keysWith(
                        List.of(DEAD_LETTER_QUEUE, MAX_RECEIVE_COUNT, REDRIVE_POLICY, "fifo", "FifoQueue", "tags")));
        fifo = AttributeKeys.isFifo(section);
        attributes = ATTRIBUTES.in(section);
        retention = attributes.remove(RETENTION);
        tags = AttributeKeys.tagsIn(section);
        redrivePolicy = redrivePolicy(scope, section);
    }

    private static @Nullable String redrivePolicy(ConfigScope scope, ConfigSection section) {
        Optional<String> inAwsForm = AttributeKeys.redrivePolicyIn(section);
        ConfigNode target = section.get(DEAD_LETTER_QUEUE).orElse(null);
        ConfigNode count = section.get(MAX_RECEIVE_COUNT).orElse(null);
        if (target == null) {
            if (count != null) {
                throw count.mistake("'" + count.key() + "' needs a '" + DEAD_LETTER_QUEUE + "' beside it");
            }
            return inAwsForm.orElse(null);
        }
        if (target.text().isEmpty()) {
            return "";
        }
        if (count == null) {
            throw target.mistake("a dead-letter queue needs a '" + MAX_RECEIVE_COUNT + "' beside it");
        }
        return JsonDocuments.write(JsonDocuments.newObject()
                .put("deadLetterTargetArn", scope.resolve(KEY, target))
                .put("maxReceiveCount", count.integer()));
    }

    @Override
    public List<Consumer<Applier>> steps() {
        return List.of(this::apply, this::linkDeadLetterQueue);
    }

    private void apply(Applier applier) {
        applier.run(scope, KEY, "queue '" + name + "'", section, sqs -> ensure(sqs, attributes, tags));
    }

    @Override
    public void applyExpiry(Applier applier) {
        String seconds = retention;
        if (seconds != null) {
            applier.run(
                    scope,
                    KEY,
                    "queue '" + name + "'",
                    section,
                    sqs -> ensure(sqs, Map.of(RETENTION, seconds), Map.of()));
        }
    }

    /** Once every queue exists, so that their order does not matter. */
    private void linkDeadLetterQueue(Applier applier) {
        String policy = redrivePolicy;
        if (policy != null) {
            ConfigNode target = section.get(DEAD_LETTER_QUEUE)
                    .or(() -> section.get(REDRIVE_POLICY))
                    .orElseThrow();
            applier.run(
                    scope,
                    KEY,
                    "queue '" + name + "'",
                    complaint -> {
                        boolean countIsWrong = complaint.contains("for maxReceiveCount");
                        return countIsWrong ? section.get(MAX_RECEIVE_COUNT).orElse(target) : target;
                    },
                    sqs -> ensure(sqs, Map.of(REDRIVE_POLICY, policy), Map.of()));
        }
    }

    /** CreateQueue changes nothing, and succeeds, if the queue is as wanted already. */
    private void ensure(LocalClient sqs, Map<String, String> wanted, Map<String, String> wantedTags) {
        Map<String, String> typed = new TreeMap<>(wanted);
        if (fifo) {
            typed.put("FifoQueue", "true");
        }
        try {
            sqs.call(SqsOperations.CREATE_QUEUE, new CreateQueueRequest(name, typed, wantedTags));
        } catch (AwsException e) {
            // Whatever the error: CreateQueue judges the attributes against the defaults, and not against the queue's.
            if (Applier.find(
                            SqsErrors.QUEUE_DOES_NOT_EXIST,
                            () -> sqs.call(SqsOperations.GET_QUEUE_URL, new GetQueueUrlRequest(name, null)))
                    .isEmpty()) {
                throw e;
            }
            sqs.call(SqsOperations.SET_QUEUE_ATTRIBUTES, new SetQueueAttributesRequest(name, typed));
            sqs.call(SqsOperations.TAG_QUEUE, new TagQueueRequest(name, wantedTags));
        }
    }
}
