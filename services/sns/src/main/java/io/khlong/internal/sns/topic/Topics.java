package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.kit.TopicHandover;
import java.util.List;

/**
 * Makes topic machines, and says where they and their listings are.
 *
 * @param signsForQueues whether envelopes that go to queues are signed
 */
public record Topics(NoticeSigner signer, boolean enforceQuotas, boolean enforcePolicies, boolean signsForQueues)
        implements Restorable.Kind {
    private static final String KIND = TopicHandover.MACHINE_KIND;

    public Topics(NoticeSigner signer, boolean enforceQuotas, boolean signsForQueues) {
        this(signer, enforceQuotas, false, signsForQueues);
    }

    public static Address address(String account, String region, String name) {
        return new Address(KIND, account, region, name);
    }

    public static Arn arn(Address topic) {
        return Arn.of("sns", topic);
    }

    public static NameIndex all(String account, String region) {
        return NameIndex.of("topics", account, region);
    }

    /** The subscriptions that an account owns. Each row is a {@link Listing}. */
    public static NameIndex subscriptions(String owner, String region) {
        return NameIndex.of("subscriptions", owner, region);
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new TopicMachine(address, cache, this);
    }

    @Override
    public void unlist(Address topic, Writes writes) {
        all(topic.account(), topic.region()).remove(writes, topic.name());
        subscriptions(topic.account(), topic.region()).removeStartingWith(writes, topic.name() + ":");
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        long fanoutQueue = root.fixed();
        return root.flag() ? List.of(fanoutQueue, root.fixed()) : List.of(fanoutQueue);
    }
}
