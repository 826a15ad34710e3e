package io.khlong.internal.buckets.transfer;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredPart;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** From the start up to, but not including, the end. */
public record ByteRange(long start, long end) {
    private static final Pattern ONE_RANGE = Pattern.compile("bytes=(\\d{0,18})-(\\d{0,18})");
    private static final String COPY_HEADER = "x-amz-copy-source-range";

    /** Null for a Range header that S3 ignores: one that is malformed, or asks for several ranges. */
    public static @Nullable ByteRange toRead(String header, long size) {
        Matcher range = ONE_RANGE.matcher(header);
        if (!range.matches() || header.equals("bytes=-")) {
            return null;
        }
        boolean suffix = range.group(1).isEmpty();
        long last = range.group(2).isEmpty() ? Long.MAX_VALUE - 1 : Long.parseLong(range.group(2));
        long first = suffix ? Math.max(0, size - last) : Long.parseLong(range.group(1));
        if (!suffix && last < first) {
            return null;
        }
        if (first >= size) {
            throw BucketError.INVALID_RANGE.about("RangeRequested", header, "ActualObjectSize", "" + size);
        }
        return new ByteRange(first, suffix ? size : Math.min(size, last + 1));
    }

    public static ByteRange toCopy(String header, long size) {
        Matcher range = ONE_RANGE.matcher(header);
        if (!range.matches()
                || range.group(1).isEmpty()
                || range.group(2).isEmpty()
                || Long.parseLong(range.group(1)) > Long.parseLong(range.group(2))) {
            throw BucketError.invalidArgument(
                    "The x-amz-copy-source-range value must be of the form bytes=first-last where first and last are"
                            + " the zero-based offsets of the first and last bytes to copy",
                    COPY_HEADER,
                    header);
        }
        ByteRange wanted = new ByteRange(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)) + 1);
        if (wanted.start > size) {
            throw BucketError.INVALID_REQUEST.because("The specified copy range is invalid for the source object size");
        }
        if (wanted.end > size) {
            throw BucketError.invalidArgument(
                    "Range specified is not valid for source object of size: " + size, COPY_HEADER, header);
        }
        return wanted;
    }

    /** The number is a position among the parts. An object that came whole is its only part. */
    public static ByteRange ofPart(int number, StoredObject object, List<StoredPart> parts) {
        int count = Math.max(1, parts.size());
        if (number > count) {
            throw BucketError.INVALID_PART_NUMBER.about(
                    "PartNumberRequested", "" + number, "ActualPartCount", "" + count);
        }
        long start =
                parts.stream().limit(number - 1L).mapToLong(StoredPart::size).sum();
        return new ByteRange(
                start,
                parts.isEmpty() ? object.size() : start + parts.get(number - 1).size());
    }

    public long length() {
        return end - start;
    }

    public String contentRange(long size) {
        return "bytes " + start + "-" + (end - 1) + "/" + size;
    }
}
