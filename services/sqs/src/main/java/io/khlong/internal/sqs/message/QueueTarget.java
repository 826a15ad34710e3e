package io.khlong.internal.sqs.message;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.ResourceNames;

/** Where another service hands a queue its {@link Handover}s. */
public final class QueueTarget {
    public static final String MACHINE_KIND = "queue";

    private QueueTarget() {}

    public static Address address(Arn queue) {
        return new Address(MACHINE_KIND, queue.account(), queue.region(), queue.resource());
    }

    public static Arn arn(Address queue) {
        return Arn.of("sqs", queue);
    }

    public static boolean isFifo(Address queue) {
        return ResourceNames.isFifo(queue.name());
    }
}
