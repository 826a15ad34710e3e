package io.khlong.internal.kinesis.config;

import io.khlong.internal.kinesis.model.ConsumerDescription;
import io.khlong.internal.kinesis.model.CreateStreamInput;
import io.khlong.internal.kinesis.model.DecreaseStreamRetentionPeriodInput;
import io.khlong.internal.kinesis.model.DescribeStreamConsumerInput;
import io.khlong.internal.kinesis.model.DescribeStreamSummaryInput;
import io.khlong.internal.kinesis.model.IncreaseStreamRetentionPeriodInput;
import io.khlong.internal.kinesis.model.KinesisErrors;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.RegisterStreamConsumerInput;
import io.khlong.internal.kinesis.model.StreamDescriptionSummary;
import io.khlong.internal.kinesis.model.StreamModeDetails;
import io.khlong.internal.kinesis.model.UpdateMaxRecordSizeInput;
import io.khlong.internal.kinesis.model.UpdateShardCountInput;
import io.khlong.internal.kinesis.model.UpdateStreamModeInput;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.Declared;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.wire.aws.LocalClient;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A Kinesis stream in the config file, with its consumers and queues. */
public final class DeclaredStream implements Declared {
    private static final String KEY = "streams";

    public static final DeclaredKind KIND = new DeclaredKind(KEY, "stream", "kinesis", "stream/", DeclaredStream::new);

    private static final String SHARD_COUNT = "shard-count";
    private static final String MODE = "stream-mode";
    private static final String RETENTION = "retention-period-hours";
    private static final String RECORD_SIZE = "max-record-size-in-kib";
    private static final String ACTIVE = "ACTIVE";

    private final ConfigScope scope;
    private final String name;
    private final String arn;
    private final ConfigSection section;
    private final DeclaredAttachments attached;
    private final Optional<Integer> shardCount;
    private final Optional<StreamModeDetails> mode;
    private final Optional<Integer> retentionHours;
    private final Optional<Integer> maxRecordKiB;
    private final List<DeclaredAttachments> consumers;
    private final List<DeclaredStreamQueue> queues;

    private DeclaredStream(ConfigScope scope, ConfigNode node) {
        this.scope = scope;
        name = node.key();
        arn = scope.arnOf(KEY, name);
        section = new ConfigSection(
                node, List.of(SHARD_COUNT, MODE, RETENTION, RECORD_SIZE, "consumers", "queues", "policy", "tags"));
        attached = new DeclaredAttachments(section);
        shardCount = section.get(SHARD_COUNT).map(ConfigNode::integer);
        mode = section.get(MODE)
                .map(ConfigNode::text)
                .or(() -> shardCount.map(count -> "PROVISIONED"))
                .map(StreamModeDetails::new);
        retentionHours = section.get(RETENTION).map(ConfigNode::integer);
        maxRecordKiB = section.get(RECORD_SIZE).map(ConfigNode::integer);
        consumers = section.get("consumers").map(ConfigNode::named).orElse(List.of()).stream()
                .map(consumer -> new DeclaredAttachments(new ConfigSection(consumer, List.of("policy", "tags"))))
                .toList();
        queues = section.get("queues").map(ConfigNode::named).orElse(List.of()).stream()
                .map(queue -> new DeclaredStreamQueue(arn, queue))
                .toList();
    }

    @Override
    public List<Consumer<Applier>> steps() {
        return List.of(this::create, this::configure);
    }

    /** A step of its own, so that under quotas all streams wait out CREATING at the same time. */
    private void create(Applier applier) {
        run(applier, section::blamedFor, kinesis -> {
            if (find(() -> summary(kinesis)).isEmpty()) {
                CreateStreamInput.Builder input = CreateStreamInput.builder().streamName(name);
                shardCount.ifPresent(input::shardCount);
                mode.ifPresent(input::streamModeDetails);
                maxRecordKiB.ifPresent(input::maxRecordSizeInKiB);
                kinesis.call(KinesisOperations.CREATE_STREAM, input.build());
            }
        });
    }

    private void configure(Applier applier) {
        mode.ifPresent(wanted -> change(applier, MODE, (kinesis, now) -> {
            if (!wanted.equals(now.streamModeDetails())) {
                kinesis.call(KinesisOperations.UPDATE_STREAM_MODE, new UpdateStreamModeInput(arn, null, wanted, null));
            }
        }));
        shardCount.ifPresent(wanted ->
                change(applier, SHARD_COUNT, (kinesis, now) -> rescale(kinesis, now.openShardCount(), wanted)));

        maxRecordKiB.ifPresent(wanted -> change(
                applier,
                RECORD_SIZE,
                (kinesis, now) -> kinesis.call(
                        KinesisOperations.UPDATE_MAX_RECORD_SIZE, new UpdateMaxRecordSizeInput(arn, null, wanted))));
        run(applier, section::blamedFor, kinesis -> {
            awaitActive(summary(kinesis).streamStatus());
            attached.attachTo(kinesis, arn);
        });
        for (DeclaredAttachments consumer : consumers) {
            run(applier, consumer.section()::blamedFor, kinesis -> register(kinesis, consumer));
        }
        for (DeclaredStreamQueue queue : queues) {
            run(applier, queue.section::blamedFor, queue::apply);
        }
    }

    @Override
    public void applyExpiry(Applier applier) {
        retentionHours.ifPresent(wanted -> {
            change(applier, RETENTION, (kinesis, now) -> retain(kinesis, now.retentionPeriodHours(), wanted));
            run(
                    applier,
                    section::blamedFor,
                    kinesis -> awaitActive(summary(kinesis).streamStatus()));
        });
    }

    /** One call can at most double or halve the count. */
    private void rescale(LocalClient kinesis, int open, int wanted) {
        if (open != wanted) {
            int step = wanted < 1 ? wanted : Math.max(Math.min(wanted, 2 * open), (open + 1) / 2);
            kinesis.call(
                    KinesisOperations.UPDATE_SHARD_COUNT,
                    new UpdateShardCountInput(name, step, "UNIFORM_SCALING", null, null));
            throw Applier.notYet("being resharded");
        }
    }

    private void retain(LocalClient kinesis, int hours, int wanted) {
        if (wanted > hours) {
            kinesis.call(
                    KinesisOperations.INCREASE_STREAM_RETENTION_PERIOD,
                    IncreaseStreamRetentionPeriodInput.builder()
                            .streamName(name)
                            .retentionPeriodHours(wanted)
                            .build());
        } else if (wanted < hours) {
            kinesis.call(
                    KinesisOperations.DECREASE_STREAM_RETENTION_PERIOD,
                    DecreaseStreamRetentionPeriodInput.builder()
                            .streamName(name)
                            .retentionPeriodHours(wanted)
                            .build());
        }
    }

    private void register(LocalClient kinesis, DeclaredAttachments consumer) {
        String consumerName = consumer.section().node().key();
        Supplier<ConsumerDescription> describe = () -> kinesis.call(
                        KinesisOperations.DESCRIBE_STREAM_CONSUMER,
                        DescribeStreamConsumerInput.builder()
                                .streamArn(arn)
                                .consumerName(consumerName)
                                .build())
                .consumerDescription();
        ConsumerDescription found = find(describe).orElseGet(() -> {
            kinesis.call(
                    KinesisOperations.REGISTER_STREAM_CONSUMER,
                    new RegisterStreamConsumerInput(arn, consumerName, null, null));
            return describe.get();
        });
        awaitActive(found.consumerStatus());
        consumer.attachTo(kinesis, found.consumerArn());
    }

    private void change(Applier applier, String key, BiConsumer<LocalClient, StreamDescriptionSummary> step) {
        run(applier, complaint -> section.get(key).orElse(section.node()), kinesis -> {
            StreamDescriptionSummary now = summary(kinesis);
            awaitActive(now.streamStatus());
            step.accept(kinesis, now);
        });
    }

    private void run(Applier applier, Function<String, ConfigNode> blame, Consumer<LocalClient> step) {
        applier.run(scope, KEY, "stream '" + name + "'", blame, step);
    }

    private StreamDescriptionSummary summary(LocalClient kinesis) {
        StreamDescriptionSummary summary = kinesis.call(
                        KinesisOperations.DESCRIBE_STREAM_SUMMARY,
                        DescribeStreamSummaryInput.builder().streamName(name).build())
                .streamDescriptionSummary();
        if (summary.streamStatus().equals("DELETING")) {
            throw Applier.notYet("DELETING");
        }
        return summary;
    }

    static void awaitActive(String status) {
        if (!status.equals(ACTIVE)) {
            throw Applier.notYet(status);
        }
    }

    private static <T> Optional<T> find(Supplier<T> describe) {
        return Applier.find(KinesisErrors.RESOURCE_NOT_FOUND, describe);
    }
}
