package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.wire.text.Alphabet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes stream machines, and says where they and their listings are. */
public record Streams(boolean enforceQuotas, boolean enforcePolicies) implements Restorable.Kind {
    private static final String KIND = "stream";
    private static final String SERVICE = "kinesis";
    private static final String RESOURCE_PREFIX = "stream/";
    private static final Alphabet NAME = Alphabet.IDENTIFIER.with(".");
    private static final int MAX_NAME_LENGTH = 128;

    public Streams(boolean enforceQuotas) {
        this(enforceQuotas, false);
    }

    public static Address address(String account, String region, String name) {
        return new Address(KIND, account, region, name);
    }

    /** Null unless the text is the ARN of a stream. */
    public static @Nullable Address addressOf(String text) {
        Arn arn = Arn.parse(text);
        if (arn == null || !arn.service().equals(SERVICE) || !arn.resource().startsWith(RESOURCE_PREFIX)) {
            return null;
        }
        String name = arn.resource().substring(RESOURCE_PREFIX.length());
        return NAME.spells(name, MAX_NAME_LENGTH) ? address(arn.account(), arn.region(), name) : null;
    }

    public static String arn(Address stream) {
        return new Arn(SERVICE, stream.region(), stream.account(), RESOURCE_PREFIX + stream.name()).toString();
    }

    /** Each row is a {@link StreamListing}. */
    public static NameIndex all(String account, String region) {
        return NameIndex.of("streams", account, region);
    }

    /** How AWS's messages name a stream, after the word itself. */
    public static String label(Address stream) {
        return stream.name() + " under account " + stream.account();
    }

    public static Rejection notFound(Address stream) {
        return KinesisError.RESOURCE_NOT_FOUND.because("Stream " + label(stream) + " not found.");
    }

    public static String rateExceeded(Address stream, String shardId) {
        return "Rate exceeded for shard " + shardId + " in stream " + label(stream) + ".";
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new StreamMachine(address, cache, this);
    }

    @Override
    public void unlist(Address stream, Writes writes) {
        all(stream.account(), stream.region()).remove(writes, stream.name());
        StreamQueueListing.all(stream.account(), stream.region())
                .removeStartingWith(writes, StreamQueueListing.prefixOf(stream.name()));
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        return List.of(root.fixed());
    }
}
