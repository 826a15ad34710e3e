package io.khlong.internal.buckets.settings;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.memory.Footprint;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a bucket is set up.
 *
 * @param documents each configuration as the API reads it back, in JSON, by one of the names here
 * @param encryption the headers of an object that is written with none about its encryption
 */
public record BucketSettings(
        Map<String, String> documents,
        Map<String, String> encryption,
        List<ExpiryRule> expiry,
        List<EventRule> events) {
    public static final String CORS = "cors";
    public static final String ENCRYPTION = "encryption";
    public static final String LIFECYCLE = "lifecycle";
    public static final String LOCATION = "location";
    public static final String NOTIFICATION = "notification";
    public static final String OWNERSHIP = "ownership";
    public static final String POLICY = "policy";
    public static final String PUBLIC_ACCESS = "public-access";
    public static final String TAGS = "tags";

    public static final BucketSettings NONE = new BucketSettings(Map.of(), Map.of(), List.of(), List.of());

    /** What a new bucket has on AWS. */
    public static final BucketSettings DEFAULTS = NONE.with(
                    OWNERSHIP, "{\"Rules\":[{\"ObjectOwnership\":\"BucketOwnerEnforced\"}]}")
            .with(
                    PUBLIC_ACCESS,
                    "{\"BlockPublicAcls\":true,\"IgnorePublicAcls\":true,\"BlockPublicPolicy\":true,\"RestrictPublicBuckets\":true}");

    /** Null removes it. */
    public BucketSettings with(String name, @Nullable String document) {
        Map<String, String> all = new TreeMap<>(documents);
        all.compute(name, (same, old) -> document);
        return new BucketSettings(all, encryption, expiry, events);
    }

    /** Takes one configuration from the other settings: its document, and what is derived from that. */
    public BucketSettings with(String name, BucketSettings other) {
        return new BucketSettings(
                with(name, other.documents.get(name)).documents,
                name.equals(ENCRYPTION) ? other.encryption : encryption,
                name.equals(LIFECYCLE) ? other.expiry : expiry,
                name.equals(NOTIFICATION) ? other.events : events);
    }

    /** The rules hold no more than their documents do. */
    public long footprint() {
        return Footprint.of(documents) * (expiry.isEmpty() && events.isEmpty() ? 1 : 3);
    }

    public Encoder encode(Encoder out) {
        return out.textMap(documents)
                .textMap(encryption)
                .list(expiry, ExpiryRule::encode)
                .list(events, EventRule::encode);
    }

    public static BucketSettings decode(Decoder in) {
        return new BucketSettings(in.textMap(), in.textMap(), in.list(ExpiryRule::decode), in.list(EventRule::decode));
    }
}
