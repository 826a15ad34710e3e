package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.firehose.receiver.DeliveryStreamTarget;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.Restorable;
import java.util.List;

/** Makes delivery stream machines, and says where they and their listing are. */
public record DeliveryStreams(boolean enforceQuotas, boolean outsideBuckets, DeliveryDriver driver)
        implements Restorable.Kind {
    private static final String KIND = DeliveryStreamTarget.MACHINE_KIND;
    private static final int LISTING_VERSION = 1;

    public static Address address(String account, String region, String name) {
        return new Address(KIND, account, region, name);
    }

    public static Arn arn(Address stream) {
        return new Arn("firehose", stream.region(), stream.account(), DeliveryStreamTarget.ARN_PREFIX + stream.name());
    }

    public static boolean isOne(Address address) {
        return address.kind().equals(KIND);
    }

    public static NameIndex all(String account, String region) {
        return NameIndex.of("delivery-streams", account, region);
    }

    /** The {@code DeliveryStreamType} of an item of {@link #all}. */
    public static String typeOf(NameIndex.Item listed) {
        return new Decoder(listed.value(), LISTING_VERSION).text();
    }

    static void list(Writes writes, Address stream, Source source) {
        byte[] row = new Encoder(LISTING_VERSION).text(source.type()).toBytes();
        all(stream.account(), stream.region()).put(writes, stream.name(), row);
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new DeliveryStreamMachine(address, cache, this);
    }

    @Override
    public void unlist(Address stream, Writes writes) {
        all(stream.account(), stream.region()).remove(writes, stream.name());
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        return List.of(root.fixed());
    }
}
