package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.policy.AccessRequest;
import io.khlong.internal.kit.policy.Policy;
import io.khlong.internal.kit.policy.PolicyCache;
import io.khlong.internal.kit.policy.Principal;
import org.jspecify.annotations.Nullable;

/** Applies the policies of a stream, its consumers and its queues. */
public final class StreamAccess {
    private final Address address;
    private final boolean enforced;
    private final PolicyCache policies = new PolicyCache();

    StreamAccess(Address address, boolean enforced) {
        this.address = address;
        this.enforced = enforced;
    }

    /** Refuses a policy that could not be enforced. */
    void checkSettable(@Nullable String policy) {
        if (enforced) {
            Policy.check(policy, KinesisError.INVALID_ARGUMENT::because);
        }
    }

    void admit(Claim claim, @Nullable DataStream stream) {
        String name = claim.part();
        if (name != null && name.startsWith(StreamQueueArn.RESOURCE_PREFIX)) {
            StreamQueue queue =
                    stream == null ? null : stream.queues.find(name.substring(StreamQueueArn.RESOURCE_PREFIX.length()));
            claim.check(
                    address.account(),
                    queue == null
                            ? Policy.NONE
                            : queue.policy.of(queue.definition.attachments().policy()));
        } else if (stream == null || (name != null && !stream.consumers.has(name))) {
            claim.check(address.account(), Policy.NONE);
        } else if (name == null) {
            claim.check(address.account(), policies.of(stream.attachments.policy()));
        } else {
            // A consumer's ARN, which its policy names, ends with its registration time. A call by name leaves that
            // out.
            RegisteredConsumer consumer = stream.consumers.get(new ConsumerName(name, null));
            claim.check(
                    address.account(),
                    Policy.ofResource(consumer.attachments().policy()),
                    consumer.exactName().arn(address));
        }
    }

    /** Why another resource may not do this to the stream, or null if it may. */
    public @Nullable String refusalOf(Origin actor, String action, DataStream stream, long now) {
        if (!enforced) {
            return null;
        }
        Principal principal = Principal.of(actor);
        AccessRequest attempt = new AccessRequest(principal, action, Streams.arn(address), now);
        Policy policy = policies.of(stream.attachments.policy());
        Policy.Verdict verdict = policy.judge(attempt);
        boolean allowed =
                address.account().equals(principal.account()) ? verdict != Policy.Verdict.DENIED : verdict.allows();
        return allowed
                ? null
                : "The stream does not allow " + action + " to " + principal.name() + ": " + policy.explain(attempt)
                        + ".";
    }
}
