package io.khlong.internal.sns.mobile;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.sns.message.SnsError;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The outbox that users see: an account's mails, texts and pushes that had no server or gateway to go to. Each
 * is a JSON object, as a gateway would have got it.
 */
public final class Unsent implements Restorable, Resettable, Storing {
    private static final String KIND = "sns-outbox";
    private static final int VERSION = 4;
    private static final int MAX_DISMISSALS = 1_000;
    private static final long DISMISSAL_BYTES = 512;
    private static final int KEPT_FOR_GOOD = 1_000;
    private static final long RETENTION_MILLIS = Duration.ofDays(4).toMillis();
    private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();
    private static final long PAGE_BYTES = 4 << 20;

    public static final MachineKind MACHINES = Restorable.kind(KIND, Unsent::new);

    /** The messages below {@code end} arrived before this time. There is one for each hour that had any. */
    private record Mark(long before, long end) {}

    public record Add(byte[] json) implements Command<Unsent, Done> {
        @Override
        public Done run(Unsent unsent, Turn turn) {
            turn.requireSpace();
            if (unsent.log == null) {
                turn.reserveResident(BASE_BYTES);
                unsent.id = turn.newId();
                unsent.log = new Log(Keyspace.resource(unsent.id), unsent.cache, 0, 0);
            }
            unsent.log.append(json);
            unsent.bytes += json.length;
            long hourEnd = (turn.now() / HOUR_MILLIS + 1) * HOUR_MILLIS;
            unsent.marks.removeIf(mark -> mark.before() == hourEnd);
            unsent.marks.add(new Mark(hourEnd, unsent.log.end()));
            unsent.changed = true;
            return Done.DONE;
        }
    }

    public record Clear() implements Command<Unsent, Done> {
        @Override
        public Done run(Unsent unsent, Turn turn) {
            if (unsent.log != null) {
                unsent.log.trimTo(unsent.log.end());
                unsent.bytes = 0;
                unsent.dismissed.clear();
                unsent.changed = true;
            }
            return Done.DONE;
        }
    }

    /** Marks a protocol's messages so far as seen, or only one recipient's. They stay in the outbox. */
    public record Dismiss(String protocol, @Nullable String recipient) implements Command<Unsent, Done> {
        @Override
        public Done run(Unsent unsent, Turn turn) {
            if (unsent.log == null) {
                return Done.DONE;
            }
            String key = keyOf(protocol, recipient);
            if (recipient == null) {
                unsent.dismissed.keySet().removeIf(each -> each.startsWith(key));
            } else if (!unsent.dismissed.containsKey(key)) {
                if (unsent.dismissed.size() >= MAX_DISMISSALS) {
                    throw SnsError.USER_ERROR.because("The messages of " + MAX_DISMISSALS
                            + " recipients have been deleted one by one. Delete all messages instead.");
                }
                turn.reserveResident(DISMISSAL_BYTES);
            }
            unsent.dismissed.put(key, unsent.log.end());
            unsent.changed = true;
            return Done.DONE;
        }
    }

    /** For each {@link Dismiss}, where the outbox ended then, and where it ends now. */
    public record Dismissed(Map<String, Long> positions, long end) {
        public long firstShown(String protocol, @Nullable String recipient) {
            return Math.max(
                    positions.getOrDefault(keyOf(protocol, null), 0L),
                    positions.getOrDefault(keyOf(protocol, recipient), 0L));
        }
    }

    public record GetDismissed() implements Command<Unsent, Dismissed> {
        @Override
        public Dismissed run(Unsent unsent, Turn turn) {
            return new Dismissed(new TreeMap<>(unsent.dismissed), unsent.log == null ? 0 : unsent.log.end());
        }
    }

    private static String keyOf(String protocol, @Nullable String recipient) {
        return protocol + " " + (recipient == null ? "" : recipient);
    }

    /** Oldest first. {@code next} is the position after the last of them, and {@code oldest} the first that is kept. */
    public record Page(List<byte[]> messages, long next, long oldest) {}

    public record Read(long from) implements Command<Unsent, Page> {
        @Override
        public Page run(Unsent unsent, Turn turn) {
            Log log = unsent.log;
            if (log == null) {
                return new Page(List.of(), 0, 0);
            }
            long first = Math.min(Math.max(from, log.start()), log.end());
            List<byte[]> messages = log.read(turn, first, log.end(), PAGE_BYTES);
            return new Page(messages, first + messages.size(), log.start());
        }
    }

    private final Address address;
    private final Cache cache;
    private long id;

    /** An estimate once some have expired, since those are taken to be of the average size. */
    private long bytes;

    private @Nullable Log log;
    private final Deque<Mark> marks = new ArrayDeque<>();
    private final Map<String, Long> dismissed = new TreeMap<>();
    private boolean changed;

    private Unsent(Address address, Cache cache) {
        this.address = address;
        this.cache = cache;
    }

    public static Address address(String account, String region) {
        return new Address(KIND, account, region, "");
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        id = in.fixed();
        log = new Log(Keyspace.resource(id), cache, in.number(), in.number());
        if (in.version() > 1) {
            marks.addAll(in.list(each -> new Mark(each.number(), each.number())));
        }
        if (in.version() > 2) {
            in.list(each -> Map.entry(each.text(), each.number()))
                    .forEach(entry -> dismissed.put(entry.getKey(), entry.getValue()));
        }
        bytes = in.version() > 3 ? in.number() : 0;
    }

    @Override
    public long nextTimerAt() {
        return marks.isEmpty() ? NEVER : marks.element().before() + RETENTION_MILLIS;
    }

    @Override
    public void onTimer(Turn turn) {
        Log kept = requireNonNull(log);
        long before = kept.end() - kept.start();
        kept.trimTo(Math.min(marks.remove().end(), kept.end() - KEPT_FOR_GOOD));
        bytes = Math.round((double) bytes * (kept.end() - kept.start()) / Math.max(1, before));
        dismissed.values().removeIf(position -> position <= kept.start());
        changed = true;
    }

    @Override
    public void save(Writes writes) {
        if (changed && log != null) {
            changed = false;
            log.save(writes);
            writes.put(
                    address.rootKey(),
                    new Encoder(VERSION)
                            .fixed(id)
                            .number(log.start())
                            .number(log.end())
                            .list(
                                    marks,
                                    (mark, out) -> out.number(mark.before()).number(mark.end()))
                            .list(
                                    List.copyOf(dismissed.entrySet()),
                                    (entry, out) -> out.text(entry.getKey()).number(entry.getValue()))
                            .number(bytes)
                            .toBytes());
        }
    }

    @Override
    public void reset(Turn turn) {
        requireNonNull(log).release();
        log = null;
        marks.clear();
        bytes = 0;
        dismissed.clear();
        turn.deletePrefix(Keyspace.resource(id));
        turn.delete(address.rootKey());
    }

    @Override
    public boolean isVacant() {
        return log == null;
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES + dismissed.size() * DISMISSAL_BYTES;
    }

    @Override
    public long storedBytes() {
        return bytes;
    }
}
