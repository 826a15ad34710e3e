package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.policy.AccessRequest;
import io.khlong.internal.kit.policy.Policy;
import io.khlong.internal.kit.policy.PolicyCache;
import io.khlong.internal.kit.policy.Principal;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.settings.Endpoints;
import io.khlong.internal.sns.settings.Protocol;
import io.khlong.internal.sns.settings.TopicSettings;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Applies a topic's policy. */
final class TopicAccess {
    private final String owner;
    private final boolean enforced;
    private final PolicyCache policies = new PolicyCache();

    TopicAccess(String owner, boolean enforced) {
        this.owner = owner;
        this.enforced = enforced;
    }

    /** Refuses attributes with a policy that could not be enforced. */
    void checkSettable(Map<String, String> attributes) {
        if (enforced) {
            Policy.check(
                    attributes.get(TopicSettings.POLICY),
                    fault -> SnsError.invalid(TopicSettings.POLICY + ": " + fault));
        }
    }

    /** The default policy is left out, since it gives a key nothing. */
    void admit(Claim claim, @Nullable Topic topic) {
        Policy policy =
                policies.of(topic == null ? null : topic.settings.values().get(TopicSettings.POLICY));
        Subscription subscription =
                topic == null || claim.part() == null ? null : topic.subscriptions.find(UUID.fromString(claim.part()));
        String account = claim.attempt().principal().account();
        if (account != null) {
            claim.check(subscription != null && belongsTo(subscription, account, claim) ? account : owner, policy);
        } else if (subscription == null || !subscription.settings.protocol().followsLinks()) {
            throw claim.denied("only an HTTP or email subscription can be ended by an unsigned request");
        }
    }

    /** Null if another service may publish to the topic. */
    @Nullable
    Refusal refusalOf(Origin sender, Topic topic, long now) {
        if (topic.settings.fifo()) {
            return new Refusal(Refusal.Cause.INVALID, "A FIFO topic takes messages only from clients.");
        }
        if (!enforced) {
            return null;
        }
        AccessRequest attempt = new AccessRequest(
                Principal.of(sender), "sns:Publish", topic.settings.topic().toString(), now);
        Policy policy = policies.of(topic.settings.values().get(TopicSettings.POLICY));
        return policy.judge(attempt).allows()
                ? null
                : new Refusal(
                        Refusal.Cause.DENIED,
                        "The topic does not allow sns:Publish to "
                                + attempt.principal().name() + ": " + policy.explain(attempt) + ".");
    }

    /** An account that confirmed its queue's subscription can look at it and end it, but not reconfigure it. */
    private static boolean belongsTo(Subscription subscription, String account, Claim claim) {
        return subscription.owner.equals(account)
                || (subscription.settings.protocol() == Protocol.SQS
                        && Endpoints.arnOf(subscription.settings.endpoint())
                                .account()
                                .equals(account)
                        && !claim.attempt().action().equals("sns:SetSubscriptionAttributes"));
    }
}
