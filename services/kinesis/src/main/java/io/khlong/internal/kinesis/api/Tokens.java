package io.khlong.internal.kinesis.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.stream.ListShards;
import io.khlong.internal.kinesis.stream.Polling;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.token.TokenSeal;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The text form of what clients hold between calls. Each kind of token is refused where another is expected. */
final class Tokens {
    enum Kind {
        ITERATOR,
        STREAMS,
        SHARDS,
        CONSUMERS,
        QUEUES
    }

    private static final int VERSION = 1;
    private static final long PAGE_LIFETIME_MILLIS = 300_000;

    /** A token names its own kind and stream, under the seal. */
    private static final byte[] SCOPE = "kinesis".getBytes(UTF_8);

    private Tokens() {}

    /** The stream that an iterator claims to be for, which is whose policy applies. Its handler checks the seal. */
    static Address streamOfIterator(String text) {
        return ShardIterator.parse(unquoted(text)).stream();
    }

    static Address streamOfShardPage(String text) {
        return NextPage.parse(text, Kind.SHARDS).stream();
    }

    /** AWS takes an iterator that a shell script has left in the quotes of its JSON. */
    private static String unquoted(String text) {
        boolean quoted = text.length() > 2 && text.startsWith("\"") && text.endsWith("\"");
        return quoted ? text.substring(1, text.length() - 1) : text;
    }

    record ShardIterator(Address stream, Polling.Cursor cursor) {
        String encode(TokenSeal seal) {
            Encoder out = begin(Kind.ITERATOR, stream)
                    .fixed(cursor.streamId())
                    .number(cursor.shardIndex())
                    .number(cursor.position())
                    .number(cursor.issuedAt());
            // As on AWS, no two are alike, even within a millisecond.
            return seal.seal(
                    SCOPE, out.number(ThreadLocalRandom.current().nextInt()).toBytes());
        }

        static ShardIterator decode(TokenSeal seal, String given) {
            String text = unquoted(given);
            if (seal.open(SCOPE, text) == null) {
                throw Polling.invalidIterator();
            }
            return parse(text);
        }

        private static ShardIterator parse(String text) {
            ShardIterator iterator = read(
                    text,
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

        String encode(TokenSeal seal, Kind kind) {
            return seal.seal(
                    SCOPE,
                    begin(kind, stream)
                            .text(after)
                            .constant(filter)
                            .number(time)
                            .number(issuedAt)
                            .toBytes());
        }

        static Rejection invalid() {
            return KinesisError.INVALID_ARGUMENT.because("Invalid NextToken.");
        }

        private static NextPage parse(String text, Kind kind) {
            NextPage page = read(
                    text,
                    kind,
                    (stream, in) -> new NextPage(
                            stream, in.text(), in.constant(ListShards.Filter.class), in.number(), in.number()));
            if (page == null) {
                throw invalid();
            }
            return page;
        }

        static NextPage decode(TokenSeal seal, String text, Kind kind, long now) {
            NextPage page = parse(text, kind);
            if (seal.open(SCOPE, text) == null) {
                throw invalid();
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
        byte[] content = TokenSeal.peek(text);
        if (content == null) {
            return null;
        }
        try {
            Decoder in = new Decoder(content, VERSION);
            return in.constant(Kind.class) == kind
                    ? rest.apply(Streams.address(in.text(), in.text(), in.text()), in)
                    : null;
        } catch (StoreException | IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException e) {
            // Made up, or a token of some other service.
            return null;
        }
    }
}
