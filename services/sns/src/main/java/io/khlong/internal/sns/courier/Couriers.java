package io.khlong.internal.sns.courier;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.sns.settings.Protocol;
import java.util.List;
import java.util.UUID;

/** Makes couriers, and says where they are. */
public record Couriers(Carrier carrier) implements Restorable.Kind {
    public static final String KIND = "sns-courier";

    public static Address ofSubscription(Arn topic, UUID subscriptionId) {
        return new Address(KIND, topic.account(), topic.region(), topic.resource() + ":" + subscriptionId);
    }

    /** The courier of an account's messages that go straight to phones, or to devices. */
    public static Address direct(String account, String region, Protocol protocol) {
        return new Address(KIND, account, region, protocol.wireName());
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new Courier(address, cache, carrier);
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        return List.of(root.fixed());
    }
}
