package io.khlong.internal.sns.delivery;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.backlog.Arrival;
import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Receiver;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Restorable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The notifications of one account and region that had nowhere else to go. They are kept as a queue would keep them. */
public final class Undelivered implements Restorable, Receiver, Resettable, Storing {
    private static final String KIND = "sns-undelivered";
    private static final int VERSION = 1;
    private static final long RETENTION_MILLIS = Duration.ofDays(4).toMillis();
    private static final long BACKLOG_BYTES = 2_000;

    public static final MachineKind MACHINES = Restorable.kind(KIND, Undelivered::new);

    private final Address address;
    private final Cache cache;

    /** Found by address, as a courier's is. */
    private final Key inboxSpace;

    private Inbox inbox;
    private long id;
    private @Nullable Backlog backlog;
    private long latestArrival;
    private boolean changed;

    private Undelivered(Address address, Cache cache) {
        this.address = address;
        this.cache = cache;
        this.inboxSpace = address.appendTo(Keyspace.resource(0));
        this.inbox = new Inbox(inboxSpace, cache);
    }

    public static Address address(String account, String region) {
        return new Address(KIND, account, region, "");
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        id = in.fixed();
        latestArrival = in.number();
        backlog = Backlog.restore(Keyspace.resource(id).tag('b'), cache, false, store);
    }

    @Nullable
    Backlog backlog() {
        return backlog;
    }

    void keep(Turn turn, byte[] message) {
        if (backlog == null) {
            id = turn.newId();
            backlog = Backlog.empty(Keyspace.resource(id).tag('b'), cache, false, 0);
        }
        backlog.append(message, new Arrival(null, turn.now(), turn.now(), 0, 0), turn.now());
        latestArrival = turn.now();
        changed = true;
    }

    @Override
    public Inbox inbox() {
        return inbox;
    }

    @Override
    public Map<Integer, Refusal> accept(Turn turn, Origin sender, List<byte[]> payloads) {
        payloads.forEach(payload -> keep(turn, payload));
        return Map.of();
    }

    @Override
    public void save(Writes writes) {
        if (backlog != null) {
            backlog.save(writes);
            if (changed) {
                changed = false;
                writes.put(
                        address.rootKey(),
                        new Encoder(VERSION).fixed(id).number(latestArrival).toBytes());
            }
        }
    }

    @Override
    public long nextTimerAt() {
        return backlog == null
                ? NEVER
                : Math.min(backlog.nextTimerAt(RETENTION_MILLIS), latestArrival + RETENTION_MILLIS);
    }

    /** It stays until its latest message would have expired, so that its inbox still knows a hand-off that is repeated. */
    @Override
    public void onTimer(Turn turn) {
        if (latestArrival + RETENTION_MILLIS <= turn.now()) {
            reset(turn);
        } else {
            requireNonNull(backlog).onTimer(turn, RETENTION_MILLIS, 0);
        }
    }

    @Override
    public void reset(Turn turn) {
        requireNonNull(backlog).release();
        backlog = null;
        inbox = new Inbox(inboxSpace, cache);
        turn.deletePrefix(Keyspace.resource(id));
        turn.deletePrefix(inboxSpace);
        turn.delete(address.rootKey());
    }

    @Override
    public boolean isVacant() {
        return backlog == null;
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES + BACKLOG_BYTES;
    }

    @Override
    public long storedBytes() {
        return backlog == null ? 0 : backlog.bytes();
    }
}
