package io.khlong.internal.kit.auth;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a service's operations need in order to be allowed. */
public interface AccessRules {
    /** The service's error for a call that a policy refuses. */
    ErrorCode denial();

    /**
     * All must be met. The first is for the call's own resource. If the input names that badly, it throws the service's
     * error, and the handler never runs.
     */
    <I> List<Permission> needsOf(Operation<I, ?> operation, I input, Caller caller);

    /** What else it needs because of what is stored, such as the right to read a trigger's source. It is asked last. */
    default CompletableFuture<List<Permission>> storedNeedsOf(Object input, Caller caller, Engine engine) {
        return CompletableFuture.completedFuture(List.of());
    }

    /** What an action on one of the service's resources needs, outside any call. The default is for one with no policy. */
    default Permission needOf(String action, Arn resource) {
        return Permission.ownersOnly(action, resource);
    }

    /** The ARN that a key's policy is asked about, where a call can name a resource by less than that. */
    default CompletableFuture<String> exactResourceOf(Permission need, Engine engine) {
        return CompletableFuture.completedFuture(need.resource());
    }

    /**
     * Whether the operation needs one permission, which its handler checks by passing its command through {@link
     * Authorizer#guard}. Other operations are checked before their handlers run, in a separate turn.
     */
    default boolean guardsItself(String operation) {
        return false;
    }

    /** For a batch that guards itself: whether a key's policy refuses only the entries that it denies, and not the call. */
    default boolean isJudgedByEntry(String operation) {
        return false;
    }

    /** Whether its resource is read from a token. If that is damaged, it names nothing that could refuse the call. */
    default boolean isNamedByToken(String operation) {
        return false;
    }

    /** Whether the operation can be called unsigned, because its input holds a secret that was sent to the caller. */
    default boolean isPublic(String operation) {
        return false;
    }
}
