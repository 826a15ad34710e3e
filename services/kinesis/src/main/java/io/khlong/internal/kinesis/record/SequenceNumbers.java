package io.khlong.internal.kinesis.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.khlong.internal.wire.text.Alphabet;
import java.util.Arrays;

/**
 * The sequence numbers of one shard: 56 digits that hold the stream, then the shard, then an offset. A child's index is
 * above its parents', so a key's numbers rise across reshards.
 *
 * <p>The record at position {@code p} has the offset {@code 2p + 1}. The even offsets lie between records. They are
 * the starting and continuation numbers, from which a reader gets the same records whether it asks to go on "at" or
 * "after" them. A closed shard's ending number is that which its next record would have had.
 */
public final class SequenceNumbers {
    private static final int DIGITS = 56;
    private static final int STREAM_END = 21;
    private static final int SHARD_END = 33;
    private static final int LONGEST_OFFSET = 18;

    private final byte[] first = new byte[DIGITS];

    public SequenceNumbers(long streamCreatedAt, long streamId, int shardIndex) {
        Arrays.fill(first, (byte) '0');
        writeEndingAt(first, 1, 4);
        writeEndingAt(first, STREAM_END - 6, streamCreatedAt);
        writeEndingAt(first, STREAM_END, streamId % 1_000_000);
        writeEndingAt(first, SHARD_END, shardIndex);
    }

    public String ofRecord(long position) {
        return withOffset(2 * position + 1);
    }

    /** A number below that of the record at this position, and above those of all earlier ones. */
    public String before(long position) {
        return withOffset(2 * position);
    }

    /** The position of the first record at or after the number, or strictly after it; -1 if it is not this shard's. */
    public long positionOf(String number, boolean strictlyAfter) {
        if (!sharesDigits(number, DIGITS - LONGEST_OFFSET)) {
            return -1;
        }
        long offset = Long.parseLong(number, DIGITS - LONGEST_OFFSET, DIGITS, 10);
        return (strictlyAfter ? offset + 1 : offset) / 2;
    }

    /** When the stream that gave a number was created; -1 if no stream here can have given it. */
    public static long creationTimeIn(String number) {
        return number.length() == DIGITS && Alphabet.DIGITS.spells(number)
                ? Long.parseLong(number, 1, STREAM_END - 6, 10)
                : -1;
    }

    /** The digits that the numbers of all the stream's shards start with. */
    public String streamPrefix() {
        return new String(first, 0, STREAM_END, ISO_8859_1);
    }

    public boolean isOfSameStream(String number) {
        return sharesDigits(number, STREAM_END);
    }

    private boolean sharesDigits(String number, int count) {
        return number.length() == DIGITS && number.startsWith(new String(first, 0, count, ISO_8859_1));
    }

    private String withOffset(long offset) {
        byte[] digits = first.clone();
        writeEndingAt(digits, DIGITS, offset);
        return new String(digits, ISO_8859_1);
    }

    private static void writeEndingAt(byte[] digits, int end, long value) {
        int at = end;
        for (long rest = value; rest > 0; rest /= 10) {
            digits[--at] = (byte) ('0' + rest % 10);
        }
    }
}
