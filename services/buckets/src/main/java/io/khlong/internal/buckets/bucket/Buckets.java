package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.wire.text.Alphabet;
import java.util.List;

/**
 * Makes bucket machines, and says where they and their listings are. As on AWS, a name is unique across accounts and
 * regions, so an address has neither.
 *
 * @param baseUrl for the links in a notification that no request has caused
 */
public record Buckets(boolean enforcePolicies, String baseUrl) implements Restorable.Kind {
    private static final String KIND = "bucket";
    private static final String BY_HOME = "buckets-by-home";

    private static final Alphabet NAME = Alphabet.IDENTIFIER.with(".");

    /** That of the oldest buckets, whose names a delivery stream may still give. */
    private static final int MAX_NAME_LENGTH = 255;

    /** Each row is a {@link BucketHome}. */
    public static final NameIndex ALL = NameIndex.of("buckets");

    /** The names under each account and region. */
    public static final Key HOMES = Keyspace.index(BY_HOME);

    public static Address address(String name) {
        return new Address(KIND, "", "", name);
    }

    /** For a name that a client gave. */
    public static Address checkedAddress(String bucket) {
        if (!NAME.spells(bucket, MAX_NAME_LENGTH)) {
            throw BucketError.INVALID_BUCKET_NAME.about("BucketName", bucket);
        }
        return address(bucket);
    }

    /** The resource is a bucket's name, and perhaps a slash and a key. The region gives only the partition. */
    public static String arn(String region, String resource) {
        return new Arn("s3", region, "", resource).toString();
    }

    public static NameIndex in(String account, String region) {
        return NameIndex.of(BY_HOME, account, region);
    }

    public static Rejection notFound(String name) {
        return BucketError.NO_SUCH_BUCKET.about("BucketName", name);
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new BucketMachine(address, cache, this);
    }

    @Override
    public void unlist(Address bucket, Writes writes) {
        ALL.remove(writes, bucket.name());
    }

    @Override
    public String ownerOf(Address address, Decoder root) {
        return BucketHome.decode(root).owner();
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        var unused = BucketHome.decode(root);
        long notifier = root.fixed();
        return root.flag() ? List.of(notifier, root.fixed()) : List.of(notifier);
    }
}
