package io.khlong.internal.buckets.object;

import io.khlong.internal.kit.Digests;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client says of a multipart upload when it completes it.
 *
 * @param checksums of the whole object, as the API has them
 * @param size of the whole object
 */
public record PartList(
        List<Entry> entries,
        Map<ChecksumKind, String> checksums,
        @Nullable String checksumType,
        @Nullable Long size) {
    private static final long MIN_PART_BYTES = 5 << 20;

    public record Entry(int number, String etag, Map<ChecksumKind, String> checksums) {}

    /** The object that they make. */
    public record Assembly(List<StoredPart> parts, long size, String etag, ObjectChecksum checksum) {}

    /** Throws S3's error if the list does not fit what was uploaded. */
    public Assembly assemble(StoredUpload upload, Map<Integer, StoredPart> uploaded) {
        String mode = upload.checksumType();
        if (checksumType != null && mode != null && !checksumType.equals(mode)) {
            throw BucketError.INVALID_REQUEST.because("The upload was created using the " + mode
                    + " checksum mode. The complete request must use the same checksum mode.");
        }
        if (entries.isEmpty()) {
            throw BucketError.INVALID_REQUEST.because("You must specify at least one part");
        }
        for (int i = 1; i < entries.size(); i++) {
            if (entries.get(i).number() <= entries.get(i - 1).number()) {
                throw BucketError.INVALID_PART_ORDER.about(
                        "UploadId", upload.id().text());
            }
        }
        List<StoredPart> parts = entries.stream()
                .map(entry -> partOf(entry, upload, uploaded.get(entry.number())))
                .toList();
        parts.subList(0, parts.size() - 1).forEach(PartList::requireLarge);
        long total = parts.stream().mapToLong(StoredPart::size).sum();
        StoredObject.checkSize(total, StoredObject.MAX_BYTES);
        if (size != null && size != total) {
            throw BucketError.INVALID_REQUEST.because("The provided 'x-amz-mp-object-size' header value " + size
                    + " does not match what was computed: " + total);
        }
        ObjectChecksum checksum = checksumOf(upload, parts);
        verify(upload, checksum);
        byte[] md5 = ChecksumKind.MD5.of(parts.stream().map(StoredPart::md5).toList());
        return new Assembly(parts, total, Digests.hex(md5) + "-" + parts.size(), checksum);
    }

    private static StoredPart partOf(Entry entry, StoredUpload upload, @Nullable StoredPart part) {
        String etag = entry.etag().replace("\"", "");
        ChecksumKind algorithm = upload.algorithm();
        String given = algorithm == null ? null : entry.checksums().get(algorithm);
        if (part == null
                || !part.etag().equals(etag)
                || (given != null && !given.equals(part.checksum().text()))) {
            throw BucketError.INVALID_PART.about(
                    "UploadId", upload.id().text(), "PartNumber", "" + entry.number(), "ETag", etag);
        }
        if (algorithm != null && given == null && !entry.checksums().isEmpty()) {
            throw BucketError.BAD_DIGEST.because("The "
                    + entry.checksums().keySet().iterator().next().lowerCase() + " you specified for part "
                    + entry.number() + " did not match what we received.");
        }
        if (upload.composite() && given == null) {
            throw BucketError.INVALID_REQUEST.because("The upload was created using a "
                    + upload.checksumKind().lowerCase() + " checksum. The complete request must include the checksum"
                    + " for each part. It was missing for part " + entry.number() + " in the request.");
        }
        return part;
    }

    private static void requireLarge(StoredPart part) {
        if (part.size() < MIN_PART_BYTES) {
            throw BucketError.ENTITY_TOO_SMALL.about(
                    "ProposedSize",
                    "" + part.size(),
                    "MinSizeAllowed",
                    "" + MIN_PART_BYTES,
                    "PartNumber",
                    "" + part.number(),
                    "ETag",
                    part.etag());
        }
    }

    private static ObjectChecksum checksumOf(StoredUpload upload, List<StoredPart> parts) {
        ChecksumKind kind = upload.checksumKind();
        if (upload.composite()) {
            List<byte[]> sums =
                    parts.stream().map(part -> part.checksum().value()).toList();
            return new ObjectChecksum(kind, kind.of(sums), parts.size());
        }
        byte[] sum = new byte[kind.bytes];
        for (StoredPart part : parts) {
            sum = kind.join(sum, part.checksum().value(), part.size());
        }
        return new ObjectChecksum(kind, sum, 0);
    }

    private void verify(StoredUpload upload, ObjectChecksum computed) {
        if (checksums.isEmpty() || (upload.algorithm() == null && !checksums.containsKey(computed.kind()))) {
            return;
        }
        String given = checksums.getOrDefault(computed.kind(), "");
        // Without the type, AWS takes a checksum for a composite one, as its recorded replies show.
        boolean typed = upload.composite() || upload.algorithm() == null || checksumType != null;
        if (!typed || !(given.equals(computed.text()) || (given + "-" + computed.parts()).equals(computed.text()))) {
            throw BucketError.BAD_DIGEST.because(
                    "The " + computed.kind().lowerCase() + " you specified did not match the calculated checksum.");
        }
    }
}
