package io.khlong.internal.system.simulation;

import static io.khlong.internal.system.simulation.World.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kinesis.stream.Put;
import io.khlong.internal.kinesis.stream.Resharding;
import io.khlong.internal.kinesis.stream.StreamCommands;
import io.khlong.internal.kinesis.stream.StreamSettings;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.sqs.queue.QueueCommands;
import io.khlong.internal.sqs.queue.Send;
import io.khlong.internal.triggers.api.MappingDocuments;
import io.khlong.internal.triggers.event.SkippedRange;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.TriggerStatus;
import io.khlong.internal.triggers.trigger.Triggers;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A source, its trigger, and a function that fails wholly or in part. An item has come out once the function has
 * processed it, or the trigger has recorded a skipped range that holds it.
 */
final class TriggerModel implements Actor {
    enum Kind {
        QUEUE,
        FIFO,
        STREAM,
        /** A stream whose trigger gives batches up. */
        IMPATIENT
    }

    private final World world;
    private final Kind kind;
    private final Feed feed;
    private final Outlet outlet;
    private final Address source;
    private final Address trigger;
    private final ObjectNode document = JsonDocuments.newObject();
    private final NavigableMap<String, Item> sentBySequenceNumber = new TreeMap<>();
    private int shards = 2;
    private long lag = -1;

    TriggerModel(Mix mix, Kind kind) {
        this.world = mix.world;
        this.kind = kind;
        String name = "triggered-" + kind;
        feed = new Feed(world);
        outlet = new Outlet(
                name, feed, kind == Kind.FIFO || kind == Kind.STREAM ? Outlet.Order.BY_LANE : Outlet.Order.NONE);
        trigger = Triggers.address(World.ACCOUNT, World.REGION, name);
        document.put(TriggerSettings.FUNCTION, name)
                .putArray("FunctionResponseTypes")
                .add("ReportBatchItemFailures");
        ShardSource.Changes latest = null;
        if (isStream()) {
            source = Streams.address(World.ACCOUNT, World.REGION, name);
            world.ask(source, new StreamCommands.Create(StreamSettings.DEFAULTS, shards, Map.of()));
            world.ask(
                    source,
                    new StreamCommands.SetRetention(
                            (int) Retention.AMPLE.longest().toHours(), true));
            document.put(TriggerSettings.SOURCE, Streams.arn(source))
                    .put("StartingPosition", world.oneOf(List.of("LATEST", "TRIM_HORIZON")))
                    .put("MaximumRetryAttempts", kind == Kind.IMPATIENT ? 1 : -1);
            ShardSource.Reader reader = new ShardSource.Reader(trigger, Streams.arn(source));
            latest = (ShardSource.Changes) world.ask(source, new ShardSource.Await(reader, ShardSource.Version.NONE))
                    .orElseThrow();
        } else {
            source = mix.createQueue(kind == Kind.FIFO ? name + ".fifo" : name);
            document.put(TriggerSettings.SOURCE, QueueTarget.arn(source).toString());
        }
        world.ask(trigger, new TriggerCommands.Create(nextDocument(true), Map.of(), latest));
        world.outside.functions.put(TriggerSettings.of(document).target(), this::handle);
    }

    private boolean isStream() {
        return kind == Kind.STREAM || kind == Kind.IMPATIENT;
    }

    private String nextDocument(boolean enabled) {
        document.put("Enabled", enabled)
                .put("BatchSize", 1 + world.random.nextInt(10))
                .put("MaximumBatchingWindowInSeconds", kind != Kind.FIFO && world.chance(3) ? 2 : 0);
        if (isStream()) {
            document.put("ParallelizationFactor", 1 + world.random.nextInt(3))
                    .put("BisectBatchOnFunctionError", world.chance(2));
        }
        MappingDocuments.complete(document, trigger);
        return JsonDocuments.write(document);
    }

    @Override
    public void act() {
        if (world.chance(25)) {
            change(!world.chance(4));
        } else if (isStream() && world.chance(30)) {
            shards = shards == 2 ? 3 : 2;
            world.attempt(source, new Resharding.Rescale(shards));
        } else {
            List<Item> batch = feed.nextBatch();
            Command<?, ?> send = isStream()
                    ? new Put(
                            batch.stream()
                                    .map(item -> Put.Entry.of(item.lane, null, item.body()))
                                    .toList(),
                            true,
                            null,
                            false)
                    : new Send(batch.stream().map(this::entryOf).toList(), true);
            world.call(source, send, (result, span) -> feed.accept(batch, span), () -> {});
        }
    }

    private Send.Entry entryOf(Item item) {
        boolean fifo = kind == Kind.FIFO;
        return new Send.Entry(
                MessageContent.of(
                        item.body(),
                        List.of(),
                        World.ACCOUNT,
                        null,
                        fifo ? item.lane : null,
                        fifo ? "d" + item.number : null),
                null);
    }

    private void change(boolean enabled) {
        world.call(
                trigger,
                new TriggerCommands.Describe(),
                (found, span) -> world.attempt(
                        trigger,
                        new TriggerCommands.Update(
                                found.orElseThrow().definition().document(), nextDocument(enabled))),
                () -> {});
    }

    /** It reports only the record at which it stopped, so in a FIFO queue it stops only that record's group. */
    private HttpReply handle(JsonNode records) {
        require(!records.isEmpty() && records.size() <= 10, "a batch keeps to its size", records.size());
        boolean fails = world.random.nextInt(10) < world.outside.failures;
        boolean wholly = fails && world.chance(2);
        int failing = fails ? world.random.nextInt(records.size()) : -1;
        String stoppedLane = null;
        String failedId = null;
        for (int i = 0; i < records.size(); i++) {
            JsonNode record = records.get(i);
            String id = record.at(isStream() ? "/kinesis/sequenceNumber" : "/messageId")
                    .stringValue();
            Item item = feed.itemIn(
                    isStream()
                            ? Base64.getDecoder()
                                    .decode(record.at("/kinesis/data").stringValue())
                            : record.path("body").stringValue().getBytes(UTF_8));
            sentBySequenceNumber.put(id, item);
            if (i == failing) {
                failedId = id;
                stoppedLane = item.lane;
            }
            boolean stopped = failedId != null && (isStream() || (kind == Kind.FIFO && item.lane.equals(stoppedLane)));
            if (!wholly && i != failing && !stopped) {
                outlet.arrived(item, id, world.latest());
                world.count(isStream() ? "records pushed" : "messages pushed");
            }
        }
        String body = failedId == null ? "null" : "{\"batchItemFailures\":[{\"itemIdentifier\":\"" + failedId + "\"}]}";
        return new HttpReply(
                200, wholly ? Map.of("x-amz-function-error", "Unhandled") : Map.of(), body.getBytes(UTF_8), false);
    }

    @Override
    public boolean drain() {
        world.call(
                trigger,
                new TriggerStatus.Get(false),
                (status, span) -> {
                    lag = status.orElseThrow().lagRecords();
                    if (!status.orElseThrow().enabled()) {
                        change(true);
                    }
                },
                () -> {});
        return lag == 0 && (kind == Kind.IMPATIENT || outlet.isComplete());
    }

    @Override
    public void audit() {
        for (Long before = Long.MAX_VALUE; before != null; ) {
            TriggerCommands.SkippedPage page =
                    world.ask(trigger, new TriggerCommands.ListSkipped(before)).orElseThrow();
            for (SkippedRange range : page.ranges()) {
                require(kind == Kind.IMPATIENT, "only a limit lets a trigger skip", range);
                sentBySequenceNumber
                        .subMap(range.startSequenceNumber(), true, range.endSequenceNumber(), true)
                        .values()
                        .forEach(outlet::excuse);
                world.count("ranges skipped");
            }
            before = page.next();
        }
        outlet.audit();
        require(lag == 0, "a drained trigger has no lag", outlet.name, lag);
    }

    @Override
    public List<?> describe() {
        return List.of(
                world.ask(trigger, new TriggerCommands.Describe()).orElseThrow().definition());
    }

    @Override
    public void destroy() {
        world.ask(trigger, new TriggerCommands.Delete());
        world.ask(source, isStream() ? new StreamCommands.Destroy(true) : new QueueCommands.Destroy());
    }
}
