package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Space;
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
 * signature, or whose copies there is no memory for just now, waits in a log, and so does everything behind it.
 */
final class FanoutQueue {
    private static final int VERSION = 2;
    static final long SPACE_CHECK_MILLIS = 1_000;

    private static final long BYTES_PER_STEP = 512 << 10;
    private static final int PARTS_PER_TURN = 2_048;
    private static final int DECODED_BYTES_PER_PART = 500;
    private static final int WINDOW_ENTRIES = 256;
    private static final long WINDOW_BYTES = 1 << 20;

    /** A full window waits for this much room, so that a backlog is signed in lots that share their commits. */
    private static final int REFILL_ENTRIES = 64;

    /** An entry near the head of the log, decoded. */
    private static final class Waiting {
        private final Dispatch dispatch;
        private final int bytes;
        private final long heapBytes;
        private @Nullable Signature signature;
        private boolean ready;

        Waiting(byte[] stored) {
            dispatch = Dispatch.decode(stored);
            bytes = stored.length;
            heapBytes = bytes + (long) DECODED_BYTES_PER_PART * (dispatch.parts() + 1);
            ready = dispatch.noticeToSign() == null;
        }
    }

    final long id;
    final History history;
    final Handoffs handoffs;

    private final Address address;
    private final NoticeSigner signer;
    private final Key space;
    private final Log log;

    /** Consecutive entries from the log's start, by sequence number. */
    private final Map<Long, Waiting> window = new HashMap<>();

    private long windowBytes;

    /** Of the entries in the log. Those that the first version stored are not counted. */
    long logBytes;

    private final Reservation windowMemory = new Reservation(MemoryBudget.Use.DISPATCH);

    private final Reservation copyMemory = new Reservation(MemoryBudget.Use.COPIES);

    /** No copies are made before this, because the store had next to no space. */
    private long copiesHeldUntil;

    /** How many parts of the log's first entry are in the outbox already. */
    private int partsDone;

    /** Of copies whose memory is free after the next commit. */
    private long bytesSinceSave;

    /**
     * Bytes of copies made from the log. They stay reserved until they arrive, so that topics cannot copy faster than
     * the hand-off delivers.
     */
    private long bytesUnderWay;

    private boolean changed;

    /** With no store, the fan-out queue is a new one. */
    FanoutQueue(Address address, long id, Cache cache, NoticeSigner signer, @Nullable StoreReader store) {
        this.address = address;
        this.id = id;
        this.signer = signer;
        this.space = Keyspace.resource(id);
        this.history = new History(cache);
        this.handoffs = new Handoffs(
                address,
                new Outbox(new Origin(address, Topics.arn(address).toString()), id, space.tag('o'), cache),
                history);
        byte[] head = store == null ? null : store.get(space.tag('h'));
        if (head == null) {
            log = new Log(space.tag('l'), cache, 0, 0);
        } else {
            Decoder in = new Decoder(head, VERSION);
            log = new Log(space.tag('l'), cache, in.number(), in.number());
            partsDone = in.integer();
            logBytes = in.version() < 2 ? 0 : in.number();
        }
        if (store != null) {
            handoffs.outbox.restore(store);
        }
    }

    /** It never reads. */
    void send(Turn turn, Dispatch dispatch) {
        long bytes = (long) dispatch.parts() * dispatch.bytesPerPart();
        if (log.start() == log.end()
                && dispatch.noticeToSign() == null
                && bytes <= BYTES_PER_STEP
                && copyMemory.tryEnsure(turn, bytes)) {
            bytesSinceSave += copy(turn, dispatch, null, 0, dispatch.parts());
        } else {
            byte[] entry = dispatch.encode();
            log.append(entry);
            logBytes += entry.length;
            changed = true;
        }
    }

    private long copy(Turn turn, Dispatch dispatch, @Nullable Signature signature, int from, int to) {
        long bytes = (long) (to - from) * dispatch.bytesPerPart();
        copyMemory.use(turn, bytes);
        handoffs.add(turn.now(), dispatch, signature, from, to);
        return bytes;
    }

    void settled(long now, List<Sender.Settlement> settlements) {
        handoffs.settled(now, settlements);
        long arrived = 0;
        for (Sender.Settlement settlement : settlements) {
            arrived += settlement.payload().length;
        }
        endCopies(Math.min(arrived, bytesUnderWay));
    }

    private void endCopies(long bytes) {
        bytesUnderWay -= bytes;
        bytesSinceSave += bytes;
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
        long copiesAt = readyHead() == null || copyMemory.isWaiting() ? Machine.NEVER : copiesHeldUntil;
        return windowCanGrow() ? 0 : Math.min(copiesAt, handoffs.outbox.nextTimerAt());
    }

    void onTimer(Turn turn) {
        handoffs.outbox.onTimer(turn);
        fillWindow(turn);
        handOut(turn);
    }

    private @Nullable Waiting readyHead() {
        Waiting head = window.isEmpty() ? null : window.get(log.start());
        return head != null && head.ready ? head : null;
    }

    private boolean windowCanGrow() {
        return log.start() + window.size() < log.end()
                && window.size() + REFILL_ENTRIES <= WINDOW_ENTRIES
                && windowBytes < WINDOW_BYTES
                && !windowMemory.isWaiting();
    }

    private void fillWindow(Turn turn) {
        while (windowCanGrow()) {
            long sequence = log.start() + window.size();
            long end = Math.min(log.end(), log.start() + WINDOW_ENTRIES);
            if (!windowMemory.ensure(turn, 2 * log.bytesAtMost(sequence, end, WINDOW_BYTES - windowBytes))) {
                return;
            }
            List<NoticeSigner.Job> jobs = new ArrayList<>();
            for (byte[] stored : log.read(turn, sequence, end, WINDOW_BYTES - windowBytes)) {
                Waiting waiting = new Waiting(stored);
                Notice notice = waiting.dispatch.noticeToSign();
                if (notice != null) {
                    jobs.add(new NoticeSigner.Job(sequence, notice));
                }
                window.put(sequence++, waiting);
                windowBytes += waiting.bytes;
                windowMemory.use(turn, waiting.heapBytes);
            }
            if (!jobs.isEmpty()) {
                // Only once it is durable does a sequence number name the same notice for ever.
                turn.afterCommit(() -> signer.sign(address, id, jobs));
            }
        }
    }

    /** What is left over keeps the timer due, which holds further publishes back until the commit. */
    private void handOut(Turn turn) {
        int partsLeft = PARTS_PER_TURN;
        for (Waiting head = readyHead(); head != null && partsLeft > 0; head = readyHead()) {
            Dispatch dispatch = head.dispatch;
            if (dispatch.parts() > 1 && turn.spaceLevel() == Space.Level.CRITICAL) {
                copiesHeldUntil = turn.now() + SPACE_CHECK_MILLIS;
                return;
            }
            int fitting = (int) Math.max(1, BYTES_PER_STEP / dispatch.bytesPerPart());
            int parts = Math.min(dispatch.parts() - partsDone, fitting);
            if (!copyMemory.ensure(turn, (long) parts * dispatch.bytesPerPart())) {
                return;
            }
            bytesUnderWay += copy(turn, dispatch, head.signature, partsDone, partsDone + parts);
            partsLeft -= parts;
            partsDone += parts;
            changed = true;
            if (partsDone == dispatch.parts()) {
                partsDone = 0;
                window.remove(log.start());
                windowBytes -= head.bytes;
                logBytes = Math.max(0, logBytes - head.bytes);
                windowMemory.release(head.heapBytes);
                log.trimTo(log.start() + 1);
            }
        }
    }

    void save(Writes writes) {
        handoffs.outbox.save(writes);
        if (!handoffs.outbox.isMoving()) {
            endCopies(bytesUnderWay);
        }
        if (bytesSinceSave > 0) {
            long saved = bytesSinceSave;
            bytesSinceSave = 0;
            writes.afterCommit(() -> copyMemory.release(saved));
        }
        if (changed) {
            changed = false;
            log.save(writes);
            writes.put(
                    space.tag('h'),
                    new Encoder(VERSION)
                            .number(log.start())
                            .number(log.end())
                            .number(partsDone)
                            .number(logBytes)
                            .toBytes());
        }
    }

    void destroy(Writes writes) {
        log.release();
        windowMemory.releaseAll();
        copyMemory.releaseAll();
        handoffs.outbox.release();
        handoffs.tickets.values().forEach(ticket -> ticket.publisher.wakeAll());
        history.clear();
        writes.deletePrefix(space);
    }
}
