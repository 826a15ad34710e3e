package io.khlong.internal.buckets.bucket;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.machine.Address;

/** Whose a bucket is, and where. */
public record BucketHome(String name, String owner, String region, long createdAt) {
    private static final int VERSION = 1;

    public String arn() {
        return Buckets.arn(region, name);
    }

    /** Who a queue or a topic sees as the sender of its notifications. */
    public Origin origin() {
        return new Origin(address(), arn());
    }

    /** Not that of its machine, but the one under which it is shown. */
    public Address address() {
        return new Address(Buckets.address(name).kind(), owner, region, name);
    }

    boolean isAt(BucketHome other) {
        return owner.equals(other.owner) && region.equals(other.region);
    }

    Encoder encode() {
        return new Encoder(VERSION).text(name).text(owner).text(region).number(createdAt);
    }

    public static BucketHome decode(byte[] row) {
        return decode(decoderOf(row));
    }

    static Decoder decoderOf(byte[] row) {
        return new Decoder(row, VERSION);
    }

    static BucketHome decode(Decoder in) {
        return new BucketHome(in.text(), in.text(), in.text(), in.number());
    }
}
