package io.khlong.internal.sqs.queue;

import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.policy.AccessRequest;
import io.khlong.internal.kit.policy.Policy;
import io.khlong.internal.kit.policy.PolicyCache;
import io.khlong.internal.kit.policy.Principal;
import io.khlong.internal.sqs.settings.QueueSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a queue's policy. */
final class QueueAccess {
    private final Address queue;
    private final boolean enforced;
    private final PolicyCache policies = new PolicyCache();

    QueueAccess(Address queue, boolean enforced) {
        this.queue = queue;
        this.enforced = enforced;
    }

    void admit(Claim claim, @Nullable Queue current) {
        claim.check(
                queue.account(),
                policies.of(current == null ? null : current.settings().policyText()));
    }

    /** Refuses attributes with a policy that could not be enforced. */
    void checkSettable(Map<String, String> attributes) {
        if (enforced) {
            QueueSettings.checkEnforceable(attributes);
        }
    }

    /** Null if the sender may hand messages over. Within an account, queues answer to RedriveAllowPolicy alone. */
    @Nullable
    Refusal refusalOf(Origin origin, Queue current, long now) {
        if (!enforced) {
            return null;
        }
        Principal principal = Principal.of(origin);
        if (queue.account().equals(principal.account())) {
            return null;
        }
        AccessRequest attempt = new AccessRequest(
                principal, "sqs:SendMessage", Queues.arn(queue).toString(), now);
        Policy policy = policies.of(current.settings().policyText());
        return policy.judge(attempt).allows()
                ? null
                : new Refusal(
                        Refusal.Cause.DENIED,
                        "The queue does not allow sqs:SendMessage to " + principal.name() + ": "
                                + policy.explain(attempt) + ".");
    }

    /** Why another resource may not receive and delete messages, or null if it may. */
    @Nullable
    String refusalToConsume(Address consumer, Queue current, long now) {
        if (!enforced) {
            return null;
        }
        Principal principal = Principal.of(new Origin(consumer, null));
        Policy policy = policies.of(current.settings().policyText());
        boolean own = queue.account().equals(consumer.account());
        for (String action : List.of("sqs:ReceiveMessage", "sqs:DeleteMessage")) {
            AccessRequest attempt =
                    new AccessRequest(principal, action, Queues.arn(queue).toString(), now);
            Policy.Verdict verdict = policy.judge(attempt);
            if (own ? verdict == Policy.Verdict.DENIED : !verdict.allows()) {
                return "The queue does not allow " + action + " to " + principal.name() + ": " + policy.explain(attempt)
                        + ".";
            }
        }
        return null;
    }
}
