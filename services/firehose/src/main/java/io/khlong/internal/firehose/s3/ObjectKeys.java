package io.khlong.internal.firehose.s3;

import io.khlong.internal.firehose.settings.Bucket;
import io.khlong.internal.firehose.settings.Prefix;
import io.khlong.internal.firehose.stream.Attempt;
import io.khlong.internal.firehose.stream.BufferKey;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** The names of one batch's objects in one bucket. They depend on nothing that changes from one attempt to the next. */
public record ObjectKeys(Attempt attempt, Bucket bucket) {
    private static final DateTimeFormatter DATE_PATH = DateTimeFormatter.ofPattern("yyyy/MM/dd/HH/", Locale.ROOT);
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyy-MM-dd-HH-mm-ss", Locale.ROOT);

    /** {@code usualExtension} applies unless the destination has its own. */
    public ObjectStore.Name data(String usualExtension) {
        BufferKey route = attempt.route();
        Prefix prefix = route.isPartition() ? Prefix.parse(route.label()) : bucket.prefix();
        UUID id = attempt.batch().id();
        String folder =
                prefix.hasExpressions() ? prefix.evaluate(time(), id, route.keys()) : prefix.text() + datePath();
        return name(folder + stem(id) + (bucket.fileExtension().isEmpty() ? usualExtension : bucket.fileExtension()));
    }

    public ObjectStore.Name errors(String type) {
        Prefix prefix = bucket.errorPrefix();
        UUID id = attempt.batch().idOf(type);
        String folder = prefix.hasExpressions()
                ? prefix.evaluate(time(), id, Map.of(Prefix.ERROR_TYPE, type))
                : (prefix.isEmpty() ? bucket.prefix() : prefix).text() + type + "/" + datePath();
        return name(folder + stem(id) + bucket.compression().extension);
    }

    /** A Redshift manifest, in a folder below the prefix. */
    public ObjectStore.Name manifest(Prefix prefix, String folder) {
        return name(prefix.text() + folder + datePath() + attempt.stream().name() + "-" + STAMP.format(time()) + "-"
                + attempt.batch().id());
    }

    private String stem(UUID id) {
        return attempt.stream().name() + "-" + attempt.batch().version() + "-" + STAMP.format(time()) + "-" + id;
    }

    private String datePath() {
        return DATE_PATH.format(time());
    }

    private ZonedDateTime time() {
        return Instant.ofEpochMilli(attempt.batch().oldestArrival()).atZone(bucket.zone());
    }

    private ObjectStore.Name name(String key) {
        String safe = Arrays.stream(key.split("/", -1)).map(ObjectKeys::defuse).collect(Collectors.joining("/"));
        return new ObjectStore.Name(attempt.stream(), bucket.name(), safe, bucket.kmsKey());
    }

    /** Folders, proxies and some S3 servers all resolve dot segments, which could lead into another bucket. */
    static String defuse(String segment) {
        return segment.equals(".") || segment.equals("..") ? segment.replace(".", "%2E") : segment;
    }
}
