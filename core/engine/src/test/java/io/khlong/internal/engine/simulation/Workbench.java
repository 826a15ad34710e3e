package io.khlong.internal.engine.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Receiver;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.ExpiringMap;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.state.StoredSet;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** A machine that has one of each of the engine's parts, for tests to drive with lambdas. */
public final class Workbench implements Sender, Receiver {
    public static final MachineKind KIND = new MachineKind() {
        @Override
        public String name() {
            return "workbench";
        }

        @Override
        public Machine vacant(Address address, Cache cache) {
            return new Workbench(address, cache, 0, 0, StoredSet.Member.NONE);
        }

        @Override
        public Machine restore(Address address, byte[] root, StoreReader store, Cache cache) {
            Decoder in = new Decoder(root, 1);
            Workbench bench = new Workbench(address, cache, in.number(), in.number(), StoredSet.Member.decode(in));
            bench.exists = true;
            bench.root = root;
            bench.window.restore(store);
            bench.outbox.restore(store);
            return bench;
        }
    };

    public final Key space;
    public final Log log;
    public final StoredSet set;
    public final ExpiringMap window;
    public final WaitList waiters = new WaitList();
    public boolean exists;

    /** While true, every payload that arrives is refused. It is not stored. */
    public boolean refusing;

    public Refusal.Cause cause = Refusal.Cause.DENIED;

    private final Address address;
    private final Inbox inbox;
    private final Outbox outbox;
    private byte[] root;

    private Workbench(Address address, Cache cache, long logStart, long logEnd, StoredSet.Member floor) {
        this.address = address;
        long id = address.name().hashCode();
        space = Keyspace.resource(id);
        log = new Log(space.tag('l'), cache, logStart, logEnd);
        set = new StoredSet(space.tag('s'), cache, floor);
        window = new ExpiringMap(space.tag('w'), cache, Duration.ofMinutes(5));
        inbox = new Inbox(space.tag('i'), cache);
        outbox = new Outbox(new Origin(address, null), id, space.tag('o'), cache);
    }

    public static Address at(String name) {
        return new Address(KIND.name(), "000000000000", "us-east-1", name);
    }

    public static <R> Command<Workbench, R> asking(BiFunction<Workbench, Turn, R> question) {
        return (bench, turn) -> {
            bench.exists = true;
            return question.apply(bench, turn);
        };
    }

    public static Command<Workbench, Done> doing(BiConsumer<Workbench, Turn> action) {
        return asking((bench, turn) -> {
            action.accept(bench, turn);
            return Done.DONE;
        });
    }

    public static Command<Workbench, Long> append(String text) {
        return asking((bench, turn) -> bench.log.append(text.getBytes(UTF_8)));
    }

    public static Command<Workbench, List<String>> readLog() {
        return asking((bench, turn) -> bench.log.read(turn, bench.log.start(), bench.log.end(), Long.MAX_VALUE).stream()
                .map(entry -> new String(entry, UTF_8))
                .toList());
    }

    @Override
    public void save(Writes writes) {
        log.save(writes);
        set.save(writes);
        window.save(writes);
        outbox.save(writes);
        Encoder out = new Encoder(1).number(log.start()).number(log.end());
        set.floor().encode(out);
        if (exists && !Arrays.equals(root, out.toBytes())) {
            root = out.toBytes();
            writes.put(address.rootKey(), root);
        }
    }

    @Override
    public long nextTimerAt() {
        return Math.min(window.nextTimerAt(), outbox.nextTimerAt());
    }

    @Override
    public void onTimer(Turn turn) {
        outbox.onTimer(turn);
        window.onTimer(turn);
    }

    @Override
    public boolean isVacant() {
        return !exists;
    }

    @Override
    public Inbox inbox() {
        return exists ? inbox : null;
    }

    /** Logs what it takes. */
    @Override
    public Map<Integer, Refusal> accept(Turn turn, Origin sender, List<byte[]> payloads) {
        Map<Integer, Refusal> refusals = new HashMap<>();
        for (int i = 0; i < payloads.size(); i++) {
            if (refusing) {
                refusals.put(i, new Refusal(cause, "no"));
            } else {
                log.append(payloads.get(i));
            }
        }
        return refusals;
    }

    @Override
    public Outbox outbox() {
        return outbox;
    }

    /** Logs each note with its fate. */
    @Override
    public void settled(Turn turn, Address receiver, List<Settlement> settlements) {
        for (Settlement settlement : settlements) {
            String fate = settlement.refusal() == null
                    ? (settlement.duplicate() == null ? "taken" : "needless")
                    : settlement.refusal().cause().name();
            log.append((new String(settlement.note(), UTF_8) + " " + fate).getBytes(UTF_8));
        }
    }
}
