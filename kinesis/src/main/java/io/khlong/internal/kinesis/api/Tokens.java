package io.khlong.internal.kinesis.api;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.stream.ListShards;
import io.khlong.internal.kinesis.stream.Polling;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.OpaqueToken;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The text form of what clients hold between calls. Each kind of token is refused where another is expected. */
final class Tokens {
    enum Kind {
        ITERATOR,
        STREAMS,
        SHARDS,
        CONSUMERS
    }

    private static final int VERSION = 1;
    private static final long PAGE_LIFETIME_MILLIS = 300_000;

    private Tokens() {}

    record ShardIterator(Address stream, Polling.Cursor cursor) {
        String encode() {
            Encoder out = begin(Kind.ITERATOR, stream)
                    .fixed(cursor.streamId())
                    .number(cursor.shardIndex())
                    .number(cursor.position())
                    .number(cursor.issuedAt());
            // As on AWS, no two are alike, even within a millisecond.
            return OpaqueToken.encode(
                    out.number(ThreadLocalRandom.current().nextInt()).toBytes());
        }

        static ShardIterator decode(String text) {
            // AWS takes one that a shell script has left in the quotes of its JSON.
            boolean quoted = text.length() > 2 && text.startsWith("\"") && text.endsWith("\"");
            ShardIterator iterator = read(
                    quoted ? text.substring(1, text.length() - 1) : text,
                    Kind.ITERATOR,
                    (stream, in) -> new ShardIterator(
                            stream, new Polling.Cursor(in.fixed(), in.integer(), in.number(), in.number())));
            if (iterator == null || iterator.cursor.shardIndex() < 0) {
                throw Polling.invalidIterator();
            }
            return iterator;
        }
    }

    /** Where a listing goes on. Only a listing of shards uses the filter and its time. */
    record NextPage(Address stream, String after, ListShards.Filter filter, long time, long issuedAt) {
        static NextPage of(Address stream, String after, long now) {
            return new NextPage(stream, after, ListShards.Filter.FROM_TRIM_HORIZON, 0, now);
        }

        String encode(Kind kind) {
            return OpaqueToken.encode(begin(kind, stream)
                    .text(after)
                    .constant(filter)
                    .number(time)
                    .number(issuedAt)
                    .toBytes());
        }

        static NextPage decode(String text, Kind kind, long now) {
            NextPage page = read(
                    text,
                    kind,
                    (stream, in) -> new NextPage(
                            stream, in.text(), in.constant(ListShards.Filter.class), in.number(), in.number()));
            if (page == null) {
                throw KinesisError.INVALID_ARGUMENT.because("Invalid NextToken.");
            }
            if (now - page.issuedAt > PAGE_LIFETIME_MILLIS) {
                throw KinesisError.EXPIRED_NEXT_TOKEN.because(
                        "The NextToken has expired: it is valid for 300 seconds.");
            }
            return page;
        }
    }

    private static Encoder begin(Kind kind, Address stream) {
        return new Encoder(VERSION, 128)
                .constant(kind)
                .text(stream.account())
                .text(stream.region())
                .text(stream.name());
    }

    private static <T> @Nullable T read(String text, Kind kind, BiFunction<Address, Decoder, T> rest) {
        byte[] content = OpaqueToken.decode(text);
        if (content == null) {
            return null;
        }
        try {
            Decoder in = new Decoder(content, VERSION);
            return in.constant(Kind.class) == kind
                    ? rest.apply(Streams.address(in.text(), in.text(), in.text()), in)
                    : null;
        } catch (StoreException | IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException e) {
            // An undamaged token of some other service.
            return null;
        }
    }
}
