package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.HotShards;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.Shards;
import io.khlong.internal.kinesis.shard.Sweeper;

/** A stream with its shards and consumers. A command that changes a field of the root record then calls {@link #store}. */
public final class DataStream {
    private static final int VERSION = 1;

    public final long id;
    public final Shards shards;

    final Address address;
    final boolean enforceQuotas;
    final long createdAt;
    final Consumers consumers;
    final Subscriptions subscriptions = new Subscriptions();
    final HotShards hotShards;
    final Sweeper sweeper;

    StreamSettings settings = StreamSettings.DEFAULTS;
    Attachments attachments = Attachments.NONE;
    DailyQuota rescalings = DailyQuota.UNUSED;
    DailyQuota modeSwitches = DailyQuota.UNUSED;
    private Status status = Status.ACTIVE;
    private long statusEndsAt = Machine.NEVER;

    /** The horizon at the last change of retention, so that a longer period does not bring expired records back. */
    private long expiredBefore;

    private DataStream(StreamMachine machine, long id, long createdAt) {
        this.address = machine.address;
        this.enforceQuotas = machine.enforceQuotas;
        this.id = id;
        this.createdAt = createdAt;
        this.expiredBefore = createdAt;
        this.shards = new Shards(id, createdAt, machine.cache);
        this.consumers = new Consumers(address, id);
        this.hotShards = new HotShards(shards);
        this.sweeper = new Sweeper(shards);
    }

    static DataStream create(
            StreamMachine machine, Turn turn, StreamSettings settings, Attachments attachments, int shardCount) {
        DataStream stream = new DataStream(machine, turn.newId(), turn.now());
        stream.settings = settings;
        stream.attachments = attachments;
        stream.shards.create(shardCount);
        stream.begin(turn, Status.CREATING);
        return stream;
    }

    static DataStream restore(StreamMachine machine, byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        DataStream stream = new DataStream(machine, in.fixed(), in.number());
        stream.status = in.constant(Status.class);
        stream.statusEndsAt = in.number();
        stream.expiredBefore = in.number();
        stream.settings = StreamSettings.decode(in);
        stream.attachments = Attachments.decode(in);
        stream.rescalings = DailyQuota.decode(in);
        stream.modeSwitches = DailyQuota.decode(in);
        stream.shards.restore(store);
        stream.consumers.restore(store);
        stream.sweeper.survey();
        return stream;
    }

    void store(Writes writes) {
        Encoder out = new Encoder(VERSION).fixed(id).number(createdAt);
        out.constant(status).number(statusEndsAt).number(expiredBefore);
        settings.encode(out);
        attachments.encode(out);
        rescalings.encode(out);
        modeSwitches.encode(out);
        writes.put(address.rootKey(), out.toBytes());
        StreamListing listing = new StreamListing(status, settings.onDemand(), createdAt, shards.openCount());
        Streams.all(address.account(), address.region()).put(writes, address.name(), listing.encode());
    }

    void destroy(Writes writes) {
        shards.release();
        writes.deletePrefix(Keyspace.resource(id));
        writes.delete(address.rootKey());
        Streams.all(address.account(), address.region()).remove(writes, address.name());
    }

    public Status status() {
        return status;
    }

    /** Records that arrived before this time have expired. It never moves back. */
    public long horizon(long now) {
        return Math.max(expiredBefore, now - settings.retentionMillis());
    }

    Shard shard(String shardId) {
        Shard shard = shards.find(shardId);
        if (shard == null) {
            throw KinesisError.RESOURCE_NOT_FOUND.because(
                    "Shard " + shardId + " in stream " + Streams.label(address) + " does not exist");
        }
        return shard;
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
        if (!changed.onDemand()) {
            hotShards.forget();
        }
        begin(turn, Status.UPDATING);
    }

    void resharded(Turn turn) {
        sweeper.note(turn.now());
        begin(turn, Status.UPDATING);
    }

    void wakeAllReaders() {
        shards.all().forEach(shard -> shard.readers.wakeAll());
    }

    boolean isGoneAt(long now) {
        return status == Status.DELETING && statusEndsAt <= now;
    }

    long nextTimerAt() {
        long housekeeping = Math.min(sweepDueAt(), hotShards.dueAt());
        return Math.min(Math.min(statusEndsAt, housekeeping), Math.min(consumers.dueAt(), subscriptions.dueAt()));
    }

    void onTimer(Turn turn) {
        long now = turn.now();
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
            hotShards.splitAll(now);
            sweeper.note(now);
            store(turn);
        }
        consumers.onTimer(turn);
        subscriptions.endOverdue(now);
    }

    private long sweepDueAt() {
        return sweeper.dueAt(settings.retentionMillis());
    }
}
