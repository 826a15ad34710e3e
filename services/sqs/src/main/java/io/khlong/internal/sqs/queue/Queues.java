package io.khlong.internal.sqs.queue;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.ResourceNames;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.sqs.message.QueueTarget;
import java.util.List;

/** Makes queue machines, and says where they and their listings are. */
public record Queues(boolean enforceQuotas, boolean enforcePolicies) implements Restorable.Kind {
    public static final int MAX_NAME_LENGTH = 80;

    private static final String KIND = QueueTarget.MACHINE_KIND;

    public Queues(boolean enforceQuotas) {
        this(enforceQuotas, false);
    }

    public static Address address(String account, String region, String name) {
        return new Address(KIND, account, region, name);
    }

    public static Address address(Arn arn) {
        return QueueTarget.address(arn);
    }

    public static Arn arn(Address queue) {
        return QueueTarget.arn(queue);
    }

    public static boolean isName(String text) {
        return ResourceNames.isValid(text, MAX_NAME_LENGTH);
    }

    /** The type shows in the name, so it is known without asking the queue. */
    public static boolean isFifo(String name) {
        return ResourceNames.isFifo(name);
    }

    public static NameIndex all(String account, String region) {
        return NameIndex.of("queues", account, region);
    }

    /** The queues whose redrive policy names this one. */
    public static NameIndex deadLetterSources(Address target) {
        return NameIndex.of("dead-letter-sources", target.account(), target.region(), target.name());
    }

    /** The queues that have an active move task. */
    public static NameIndex moving(String account, String region) {
        return NameIndex.of("moving-queues", account, region);
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new QueueMachine(address, cache, this);
    }

    @Override
    public void unlist(Address queue, Writes writes) {
        all(queue.account(), queue.region()).remove(writes, queue.name());
        moving(queue.account(), queue.region()).remove(writes, queue.name());
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        return root.flag() ? List.of(root.fixed()) : List.of();
    }
}
