package io.khlong.internal.firehose.stream;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A delivery stream's latest deliveries and error output. It is stored, so a restart hides no failure. */
public final class DeliveryHistory {
    public static final int KEPT = 100;

    private static final int VERSION = 1;

    /**
     * The records that have gone to the error output.
     *
     * @param sinceDelivery how many of them have gone there since a batch was last delivered whole
     */
    public record Errors(long records, long sinceDelivery, long lastAt, Failure lastCause) {}

    /** Each list has the newest first. */
    public record Latest(
            List<DeliveredBatch> deliveries,
            List<DeliveredBatch> errorOutput,
            @Nullable Errors errors) {}

    public record Get() implements Command<DeliveryStreamMachine, Latest> {
        @Override
        public Latest run(DeliveryStreamMachine machine, Turn turn) {
            DeliveryHistory history = machine.resource().buffers.history;
            return new Latest(read(turn, history.deliveries), read(turn, history.errorOutput), history.errors);
        }
    }

    private final Key state;
    private final Cache cache;
    private Log deliveries;

    /** A log of its own, so that deliveries do not push the errors out. */
    private Log errorOutput;

    private @Nullable Errors errors;
    private boolean unsaved;

    DeliveryHistory(Key state, Cache cache) {
        this.state = state;
        this.cache = cache;
        this.deliveries = new Log(state.tag('d'), cache, 0, 0);
        this.errorOutput = new Log(state.tag('e'), cache, 0, 0);
    }

    void restore(StoreReader store) {
        byte[] stored = store.get(state);
        if (stored != null) {
            Decoder in = new Decoder(stored, VERSION);
            deliveries = new Log(state.tag('d'), cache, in.number(), in.number());
            errorOutput = new Log(state.tag('e'), cache, in.number(), in.number());
            Failure cause = Failure.decode(in);
            errors = cause == null ? null : new Errors(in.number(), in.number(), in.number(), cause);
        }
    }

    @Nullable
    Errors errors() {
        return errors;
    }

    void add(long now, AttemptResult result) {
        if (result.delivered() > 0 && result.objects().isEmpty()) {
            append(new DeliveredBatch(now, result.lane(), result.delivered(), null, null));
        }
        for (DeliveredObject object : result.objects()) {
            Failure cause = object.cause() == null ? null : object.cause().shortened();
            append(new DeliveredBatch(
                    now, cause == null ? result.lane() : Lane.ERRORS, object.records(), cause, object.location()));
        }
        Failure cause = result.cause();
        if (cause != null) {
            Errors before = requireNonNullElse(errors, new Errors(0, 0, now, cause));
            errors = new Errors(
                    before.records + result.errors(), before.sinceDelivery + result.errors(), now, cause.shortened());
            unsaved = true;
        } else if (result.delivered() > 0 && errors != null) {
            errors = new Errors(errors.records, 0, errors.lastAt, errors.lastCause);
        }
    }

    private void append(DeliveredBatch delivery) {
        Log log = delivery.lane() == Lane.ERRORS ? errorOutput : deliveries;
        log.append(delivery.encode());
        // Trimming in steps spares most deliveries a deletion.
        if (log.end() - log.start() >= KEPT + Log.ALIGNMENT) {
            log.trimTo(log.end() - KEPT);
        }
        unsaved = true;
    }

    /** It may pause the turn. */
    private static List<DeliveredBatch> read(Turn turn, Log log) {
        List<DeliveredBatch> found = new ArrayList<>();
        for (long from = Math.max(log.start(), log.end() - KEPT); from < log.end(); ) {
            List<byte[]> page = log.read(turn, from, log.end(), Integer.MAX_VALUE);
            page.forEach(stored -> found.add(0, DeliveredBatch.decode(stored)));
            from += page.size();
        }
        return found;
    }

    void save(Writes writes) {
        if (!unsaved) {
            return;
        }
        Encoder out = new Encoder(VERSION);
        for (Log log : List.of(deliveries, errorOutput)) {
            log.save(writes);
            out.number(log.start()).number(log.end());
        }
        Failure.encode(errors == null ? null : errors.lastCause, out);
        if (errors != null) {
            out.number(errors.records).number(errors.sinceDelivery).number(errors.lastAt);
        }
        writes.put(state, out.toBytes());
        unsaved = false;
    }

    void release() {
        deliveries.release();
        errorOutput.release();
    }
}
