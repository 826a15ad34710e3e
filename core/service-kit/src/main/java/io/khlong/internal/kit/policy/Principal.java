package io.khlong.internal.kit.policy;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import org.jspecify.annotations.Nullable;

/** Whoever a policy is asked about. */
public sealed interface Principal {
    static Principal of(Origin sender) {
        String source = sender.onBehalfOf();
        Address from = sender.address();
        if (source == null) {
            return new Account(from.account(), from.region());
        }
        Arn arn = requireNonNull(Arn.parse(source));
        return new Service(
                arn.account().isEmpty() ? new Arn(arn.service(), from.region(), from.account(), arn.resource()) : arn);
    }

    /** Null for a principal that belongs to no account. */
    default @Nullable String account() {
        return null;
    }

    /** Its ARN, or a service's name. */
    String name();

    /** A client that holds an access key. Policies know it as a user named after the key. */
    record Key(@Override String account, String id, String region, String sourceIp, boolean secure)
            implements Principal {
        @Override
        public String name() {
            return Arn.ofUser(account, region, id);
        }
    }

    /** A resource that acts for its account, as a move task does. */
    record Account(@Override String account, String region) implements Principal {
        @Override
        public String name() {
            return Arn.ofAccountRoot(account, region);
        }
    }

    /** A service that acts for one of its resources, as SNS does for a topic. */
    record Service(Arn source) implements Principal {
        @Override
        public String name() {
            return source.service() + ".amazonaws.com";
        }
    }

    /** A client that has not signed. Whatever a policy says, it can only follow the links in SNS messages. */
    record Anonymous() implements Principal {
        @Override
        public String name() {
            return "anonymous";
        }
    }
}
