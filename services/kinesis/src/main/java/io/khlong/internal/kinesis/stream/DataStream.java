package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.HotShards;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.Shards;
import io.khlong.internal.kinesis.shard.Sweeper;
import io.khlong.internal.kinesis.shard.UniformScaling;
import org.jspecify.annotations.Nullable;

/** A stream with its shards, consumers and queues. A command that changes a field of the root record then calls {@link #store}. */
public final class DataStream implements StatePart {
    private static final int VERSION = 1;

    /** The root record has this version only while it holds a scaling, which an earlier release could not finish. */
    private static final int SCALING_VERSION = 2;

    private static final long STREAM_BYTES = 2_000;

    public final long id;
    public final Shards shards;

    final Address address;
    final boolean enforceQuotas;
    final long createdAt;
    final Consumers consumers;
    final StreamQueues queues;
    final ShardSubscriptions subscriptions = new ShardSubscriptions();
    final HotShards hotShards;
    final Sweeper sweeper;
    final Inbox inbox;

    StreamSettings settings = StreamSettings.DEFAULTS;
    Attachments attachments = Attachments.NONE;
    DailyQuota rescalings = DailyQuota.UNUSED;
    DailyQuota modeSwitches = DailyQuota.UNUSED;
    private Status status = Status.ACTIVE;
    private long statusEndsAt = Machine.NEVER;

    /** The horizon at the last change of retention, so that a longer period does not bring expired records back. */
    private long expiredBefore;

    /** While there is one the timer is due, so no command ever sees it half done. */
    private @Nullable UniformScaling scaling;

    private long loadId;

    private DataStream(StreamMachine machine, long id, long createdAt) {
        this.address = machine.address;
        this.enforceQuotas = machine.enforceQuotas;
        this.id = id;
        this.createdAt = createdAt;
        this.expiredBefore = createdAt;
        this.shards = new Shards(id, createdAt, machine.cache);
        this.consumers = new Consumers(address, id);
        this.hotShards = new HotShards(shards);
        this.queues = new StreamQueues(this, machine.cache);
        this.sweeper = new Sweeper(shards, queues::trimmed);
        this.inbox = new Inbox(Keyspace.resource(id).tag('i'), machine.cache);
    }

    static DataStream create(
            StreamMachine machine, Turn turn, StreamSettings settings, Attachments attachments, int shardCount) {
        turn.reserveResident(
                Machine.BASE_BYTES + STREAM_BYTES + attachments.footprint() + shardCount * Shards.BYTES_PER_SHARD);
        DataStream stream = new DataStream(machine, turn.newId(), turn.now());
        stream.settings = settings;
        stream.attachments = attachments;
        stream.scaleTo(turn, shardCount);
        stream.begin(turn, Status.CREATING);
        return stream;
    }

    static DataStream restore(StreamMachine machine, byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, SCALING_VERSION);
        DataStream stream = new DataStream(machine, in.fixed(), in.number());
        stream.status = in.constant(Status.class);
        stream.statusEndsAt = in.number();
        stream.expiredBefore = in.number();
        stream.settings = StreamSettings.decode(in);
        stream.attachments = Attachments.decode(in);
        stream.rescalings = DailyQuota.decode(in);
        stream.modeSwitches = DailyQuota.decode(in);
        stream.scaling = in.version() == SCALING_VERSION ? UniformScaling.decode(in) : null;
        stream.shards.restore(store);
        stream.consumers.restore(store);
        stream.queues.restore(store);
        stream.sweeper.survey();
        return stream;
    }

    void store(Writes writes) {
        Encoder out = new Encoder(scaling == null ? VERSION : SCALING_VERSION)
                .fixed(id)
                .number(createdAt);
        out.constant(status).number(statusEndsAt).number(expiredBefore);
        settings.encode(out);
        attachments.encode(out);
        rescalings.encode(out);
        modeSwitches.encode(out);
        if (scaling != null) {
            scaling.encode(out);
        }
        writes.put(address.rootKey(), out.toBytes());
        StreamListing listing = new StreamListing(status, settings.onDemand(), createdAt, openShards());
        Streams.all(address.account(), address.region()).put(writes, address.name(), listing.encode());
    }

    void destroy(Writes writes) {
        queues.removeAll(writes);
        shards.release();
        writes.deletePrefix(Keyspace.resource(id));
        writes.delete(address.rootKey());
        Streams.all(address.account(), address.region()).remove(writes, address.name());
    }

    /** As it will be when the next command runs. */
    int openShards() {
        return scaling == null ? shards.openCount() : scaling.target();
    }

    long residentBytes() {
        int shardCount = scaling == null ? shards.count() : scaling.mostShards();
        return STREAM_BYTES
                + attachments.footprint()
                + consumers.residentBytes()
                + queues.residentBytes()
                + shardCount * bytesPerShard();
    }

    /** Each queue has a position in each shard. */
    long bytesPerShard() {
        return Shards.BYTES_PER_SHARD + queues.count() * StreamQueues.BYTES_PER_SHARD;
    }

    /** Does the first slice, and leaves any others to the timer. The caller then stores the stream. */
    void scaleTo(Turn turn, int shardCount) {
        UniformScaling begun = UniformScaling.begin(shards, shardCount, turn.now());
        scaling = begun.advance(shards) ? null : begun;
    }

    public Status status() {
        return status;
    }

    /** Records that arrived before this time have expired. It never moves back. */
    public long horizon(long now) {
        return Math.max(expiredBefore, now - settings.retentionMillis());
    }

    /** Tells this copy in memory from earlier ones, whose counts of changes mean nothing to it. */
    public long loadId(Turn turn) {
        loadId = loadId == 0 ? turn.newId() : loadId;
        return loadId;
    }

    public boolean hasConsumerWithArn(String arn) {
        return consumers.after("").stream()
                .anyMatch(consumer -> consumer.exactName().arn(address).equals(arn));
    }

    Shard shard(String shardId) {
        Shard shard = shards.find(shardId);
        if (shard == null) {
            throw KinesisError.RESOURCE_NOT_FOUND.because(
                    "Shard " + shardId + " in stream " + Streams.label(address) + " does not exist");
        }
        return shard;
    }

    /** Queues and registered consumers share one limit. */
    void checkRoomForConsumer(int limit) {
        if (consumers.count() + queues.count() >= limit) {
            throw KinesisError.LIMIT_EXCEEDED.because(
                    "Stream " + Streams.label(address) + " already has the most consumers that it may have: " + limit
                            + ". Its queues count as consumers.");
        }
    }

    /** For a change that a stream with queues cannot have. */
    void checkNoQueues(String change) {
        if (queues.count() > 0) {
            throw KinesisError.RESOURCE_IN_USE.because(
                    "Stream " + Streams.label(address) + " has queues. Delete them before you " + change + ".");
        }
    }

    /** Stores a change, which has already taken effect. With quotas, the stream then shows a passing status. */
    void begin(Turn turn, Status passing) {
        if (enforceQuotas) {
            status = passing;
            statusEndsAt = turn.now() + Status.TRANSITION_MILLIS;
        }
        store(turn);
    }

    void configure(Turn turn, StreamSettings changed) {
        expiredBefore = horizon(turn.now());
        settings = changed;
        queues.reschedule();
        if (!changed.onDemand()) {
            hotShards.forget();
        }
        begin(turn, Status.UPDATING);
    }

    /** Comes after a turn's appends. */
    void appended(Turn turn) {
        sweeper.note(turn.now());
        shards.staging.reserve(turn);
    }

    void resharded(Turn turn) {
        sweeper.note(turn.now());
        begin(turn, Status.UPDATING);
    }

    void wakeAllReaders() {
        shards.all().forEach(shard -> shard.readers.wakeAll());
        shards.watches.wakeAll();
    }

    boolean isChanging() {
        return scaling != null || status != Status.ACTIVE;
    }

    boolean isGoneAt(long now) {
        return status == Status.DELETING && statusEndsAt <= now;
    }

    @Override
    public long nextTimerAt() {
        if (scaling != null) {
            return 0;
        }
        long housekeeping = Math.min(
                Math.min(queues.dueAt(), shards.staging.nextTimerAt()), Math.min(sweepDueAt(), hotShards.dueAt()));
        return Math.min(Math.min(statusEndsAt, housekeeping), Math.min(consumers.dueAt(), subscriptions.dueAt()));
    }

    @Override
    public void onTimer(Turn turn) {
        long now = turn.now();
        if (scaling != null) {
            scaling = scaling.advance(shards) ? null : scaling;
            store(turn);
            return;
        }
        // The queues read and write, so they get a turn of their own.
        if (queues.dueAt() <= now) {
            queues.onTimer(turn);
            return;
        }
        // First, because it alone reads.
        if (sweepDueAt() <= now) {
            sweeper.sweep(turn, horizon(now));
        }
        if (statusEndsAt <= now) {
            status = Status.ACTIVE;
            statusEndsAt = Machine.NEVER;
            store(turn);
        }
        if (hotShards.dueAt() <= now) {
            hotShards.splitAll(turn, bytesPerShard());
            sweeper.note(now);
            store(turn);
        }
        shards.staging.onTimer(turn);
        consumers.onTimer(turn);
        subscriptions.endOverdue(now);
    }

    private long sweepDueAt() {
        return sweeper.dueAt(settings.retentionMillis());
    }

    @Override
    public void save(Writes writes) {
        shards.save(writes);
        queues.save(writes);
    }
}
