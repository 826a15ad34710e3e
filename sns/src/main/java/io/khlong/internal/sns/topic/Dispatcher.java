package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns dispatches into hand-offs, in order. Most go to the outbox in the commit that publishes them. One that needs a
 * signature, or is too large to copy for every subscriber at once, waits in a log, and so does everything behind it.
 */
final class Dispatcher {
    private static final int VERSION = 1;
    private static final long BYTES_PER_COMMIT = 4 << 20;
    private static final int WINDOW_ENTRIES = 256;
    private static final long WINDOW_BYTES = 1 << 20;

    /** A full window waits for this much room, so that a backlog is signed in lots that share their commits. */
    private static final int REFILL_ENTRIES = 64;

    /** An entry near the head of the log, decoded. */
    private static final class Waiting {
        private final Dispatch dispatch;
        private final int bytes;
        private @Nullable Signature signature;
        private boolean ready;

        Waiting(byte[] stored) {
            dispatch = Dispatch.decode(stored);
            bytes = stored.length;
            ready = dispatch.noticeToSign() == null;
        }
    }

    final long id;
    final History history;
    final Handoffs handoffs;

    private final Address address;
    private final Signer signer;
    private final Key space;
    private final Log log;

    /** Consecutive entries from the log's start, by sequence number. */
    private final Map<Long, Waiting> window = new HashMap<>();

    private long windowBytes;

    /** How many parts of the log's first entry are in the outbox already. */
    private int partsDone;

    private long bytesSinceSave;
    private boolean changed;

    /** With no store, the dispatcher is a new one. */
    Dispatcher(Address address, long id, Cache cache, Signer signer, @Nullable StoreReader store) {
        this.address = address;
        this.id = id;
        this.signer = signer;
        this.space = Keyspace.resource(id);
        this.history = new History(cache);
        this.handoffs = new Handoffs(address, new Outbox(address, id, space.tag('o'), cache), history);
        byte[] head = store == null ? null : store.get(space.tag('h'));
        if (head == null) {
            log = new Log(space.tag('l'), cache, 0, 0);
        } else {
            Decoder in = new Decoder(head, VERSION);
            log = new Log(space.tag('l'), cache, in.number(), in.number());
            partsDone = in.integer();
        }
        if (store != null) {
            handoffs.outbox.restore(store);
        }
    }

    /** It never reads. */
    void send(long now, Dispatch dispatch) {
        long bytes = (long) dispatch.parts() * dispatch.bytesPerPart();
        if (log.start() == log.end() && bytesSinceSave + bytes <= BYTES_PER_COMMIT && dispatch.noticeToSign() == null) {
            bytesSinceSave += bytes;
            handoffs.add(now, dispatch, null, 0, dispatch.parts());
        } else {
            log.append(dispatch.encode());
            changed = true;
        }
    }

    void signed(Map<Long, Signature> signatures) {
        signatures.forEach((sequence, signature) -> {
            Waiting waiting = window.get(sequence);
            if (waiting != null) {
                waiting.signature = signature;
                waiting.ready = true;
            }
        });
    }

    boolean isEmpty() {
        return log.start() == log.end() && handoffs.outbox.isEmpty();
    }

    long nextTimerAt() {
        return readyHead() != null || windowCanGrow() ? 0 : handoffs.outbox.nextTimerAt();
    }

    void onTimer(Turn turn) {
        handoffs.outbox.onTimer(turn);
        fillWindow(turn);
        handOut(turn.now());
    }

    private @Nullable Waiting readyHead() {
        Waiting head = window.isEmpty() ? null : window.get(log.start());
        return head != null && head.ready ? head : null;
    }

    private boolean windowCanGrow() {
        return log.start() + window.size() < log.end()
                && window.size() + REFILL_ENTRIES <= WINDOW_ENTRIES
                && windowBytes < WINDOW_BYTES;
    }

    private void fillWindow(Turn turn) {
        while (windowCanGrow()) {
            long sequence = log.start() + window.size();
            long end = Math.min(log.end(), log.start() + WINDOW_ENTRIES);
            List<Signer.Job> jobs = new ArrayList<>();
            for (byte[] stored : log.read(turn, sequence, end, WINDOW_BYTES - windowBytes)) {
                Waiting waiting = new Waiting(stored);
                Notice notice = waiting.dispatch.noticeToSign();
                if (notice != null) {
                    jobs.add(new Signer.Job(sequence, notice));
                }
                window.put(sequence++, waiting);
                windowBytes += waiting.bytes;
            }
            if (!jobs.isEmpty()) {
                // Only once it is durable does a sequence number name the same notice for ever.
                turn.afterCommit(() -> signer.sign(address, id, jobs));
            }
        }
    }

    /** What is left over keeps the timer due, which holds further publishes back until the commit. */
    private void handOut(long now) {
        for (Waiting head = readyHead(); head != null && bytesSinceSave < BYTES_PER_COMMIT; head = readyHead()) {
            long budget = BYTES_PER_COMMIT - bytesSinceSave;
            Dispatch dispatch = head.dispatch;
            int parts = (int) Math.min(dispatch.parts() - partsDone, 1 + budget / dispatch.bytesPerPart());
            handoffs.add(now, dispatch, head.signature, partsDone, partsDone + parts);
            bytesSinceSave += (long) parts * dispatch.bytesPerPart();
            partsDone += parts;
            changed = true;
            if (partsDone == dispatch.parts()) {
                partsDone = 0;
                window.remove(log.start());
                windowBytes -= head.bytes;
                log.trimTo(log.start() + 1);
            }
        }
    }

    void save(Writes writes) {
        bytesSinceSave = 0;
        handoffs.outbox.save(writes);
        if (changed) {
            changed = false;
            log.save(writes);
            writes.put(
                    space.tag('h'),
                    new Encoder(VERSION)
                            .number(log.start())
                            .number(log.end())
                            .number(partsDone)
                            .toBytes());
        }
    }

    void destroy(Writes writes) {
        log.release();
        handoffs.outbox.release();
        handoffs.tickets.values().forEach(ticket -> ticket.publisher.wakeAll());
        history.clear();
        writes.deletePrefix(space);
    }
}
