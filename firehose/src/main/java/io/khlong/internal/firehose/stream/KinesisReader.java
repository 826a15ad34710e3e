package io.khlong.internal.firehose.stream;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.source.StreamSource;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a delivery stream's Kinesis source. Its position is stored in the commit that buffers the records. */
final class KinesisReader {
    private static final System.Logger LOG = System.getLogger(KinesisReader.class.getName());
    private static final int VERSION = 1;
    private static final long POLL_MILLIS = 1_000;
    private static final int MAX_RECORDS = 5_000;

    /** Small, because unpacking an aggregate multiplies it. */
    private static final int MAX_BYTES = 256 << 10;

    private final DeliveryStream stream;
    private final Address source;
    private final Key positionKey;
    private byte[] position = new byte[0];

    /** {@link Machine#NEVER} while a read is under way. */
    private long nextPollAt;

    private long newestArrival;

    /** Why the source refused the last read, if it did. */
    @Nullable
    String denial;

    /** The read that is under way may have missed records that somebody is waiting for. */
    private boolean readAgain;

    KinesisReader(DeliveryStream stream, Source.Kinesis source, Key positionKey) {
        this.stream = stream;
        this.source = requireNonNull(StreamSource.addressOf(source.streamArn()));
        this.positionKey = positionKey;
    }

    void restore(StoreReader store) {
        position = new Decoder(requireNonNull(store.get(positionKey)), VERSION).bytes();
    }

    void moveTo(Turn turn, byte[] next) {
        if (!Arrays.equals(position, next)) {
            position = next;
            turn.put(positionKey, new Encoder(VERSION).bytes(next).toBytes());
        }
    }

    long nextPollAt() {
        return nextPollAt;
    }

    /** Whether records that arrived by then may be about to come in. */
    boolean isReadingUpTo(long arrivedBy) {
        return nextPollAt == Machine.NEVER && newestArrival <= arrivedBy;
    }

    /** Reads whatever the source has now, without waiting for the next poll. */
    void catchUp(Turn turn) {
        if (nextPollAt == Machine.NEVER) {
            readAgain = true;
        } else {
            poll(turn);
        }
    }

    void poll(Turn turn) {
        readAgain = false;
        nextPollAt = Machine.NEVER;
        long id = stream.definition.id();
        turn.ask(
                source,
                new StreamSource.ReadFor(stream.address(), new StreamSource.Read(position, MAX_RECORDS, MAX_BYTES)),
                reply -> new Take(id, reply));
    }

    private void take(Turn turn, StreamSource.Reply reply) {
        stream.buffers.reconsider();
        noteDenial(reply instanceof StreamSource.Denied denied ? denied.reason() : null);
        if (reply instanceof StreamSource.Batch batch) {
            for (io.khlong.internal.kinesis.record.StreamRecord record : batch.records()) {
                Aggregates.unpack(record).forEach(part -> stream.buffers.accept(turn, part));
                newestArrival = Math.max(newestArrival, record.arrivedAt());
            }
            moveTo(turn, batch.next());
            if (!batch.records().isEmpty() || readAgain) {
                poll(turn);
                return;
            }
        } else if (reply instanceof StreamSource.Gone gone && gone.recreated()) {
            // The ARN now means the new stream, and all of its records are new.
            long id = stream.definition.id();
            turn.ask(
                    source,
                    new StreamSource.Oldest(),
                    start -> new Take(
                            id,
                            start.<StreamSource.Reply>map(next -> new StreamSource.Batch(List.of(), next))
                                    .orElse(new StreamSource.Gone(false))));
            return;
        }
        nextPollAt = turn.now() + POLL_MILLIS;
    }

    /** The records stay in the stream, and are read once its policy allows it. */
    private void noteDenial(@Nullable String reason) {
        if (reason != null && denial == null) {
            LOG.log(Level.WARNING, DeliveryStreams.arn(stream.address()) + " cannot read its source. " + reason);
        }
        denial = reason;
    }

    /** The id keeps a reply from reaching a later delivery stream of the same name. */
    private record Take(long id, StreamSource.Reply reply) implements Command<DeliveryStreamMachine, Done> {
        @Override
        public Done run(DeliveryStreamMachine machine, Turn turn) {
            DeliveryStream stream = machine.streamIfAny();
            if (stream != null && stream.definition.id() == id) {
                requireNonNull(stream.reader).take(turn, reply);
            }
            return Done.DONE;
        }
    }
}
