package io.khlong.internal.server.limits;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.RateLimit;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.Interceptor;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Throttles the calls that an account makes of this node beyond its rate. Any thread may use it. */
public final class RequestLimiter implements Interceptor {
    /** Without keys a client can claim any account, so those that have gone quiet are forgotten. */
    private static final long FORGET_MILLIS = 2_000;

    /** Whoever has no key on a server with keys must not spend the allowance of the account that it stands under. */
    private static final String ANONYMOUS = "";

    private final Engine engine;
    private final Throttling throttling;
    private final boolean hasKeys;
    private final Map<String, Allowance> byAccount = new ConcurrentHashMap<>();
    private volatile AccountLimit limit = AccountLimit.NONE;
    private volatile long forgetAt;

    public RequestLimiter(Engine engine, Throttling throttling, boolean hasKeys) {
        this.engine = engine;
        this.hasKeys = hasKeys;
        this.throttling = throttling;
    }

    public void setLimit(AccountLimit wanted) {
        limit = wanted;
    }

    @Override
    public boolean isActive() {
        return limit.isSet();
    }

    @Override
    public <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call) {
        Caller caller = call.request().caller();
        String account = hasKeys && caller.keyId() == null ? ANONYMOUS : caller.account();
        long perSecond = limit.of(account);

        if (perSecond == AccountLimit.UNLIMITED || admits(account, perSecond, throttling.kindOf(call))) {
            return call.proceed();
        }
        engine.accounts().countRefusal(account, "requests");
        return CompletableFuture.failedFuture(throttling.of(
                call,
                "Rate exceeded. The account may make " + perSecond + " requests a second (--account-request-limit)."));
    }

    private boolean admits(String account, long perSecond, OperationKind kind) {
        long now = engine.now();
        if (now >= forgetAt) {
            forgetAt = now + FORGET_MILLIS;
            byAccount.values().removeIf(allowance -> now - allowance.usedAt > FORGET_MILLIS);
        }
        Allowance allowance = byAccount.get(account);
        if (allowance == null || allowance.perSecond != perSecond) {
            allowance = byAccount.compute(
                    account,
                    (same, known) ->
                            known != null && known.perSecond == perSecond ? known : new Allowance(perSecond, now));
        }
        return allowance.take(kind, now);
    }

    /** Each kind has the whole rate to itself, so that an account's producers cannot starve its consumers. */
    private static final class Allowance {
        final long perSecond;
        volatile long usedAt;
        private final Map<OperationKind, RateLimit> rates = new EnumMap<>(OperationKind.class);

        Allowance(long perSecond, long now) {
            this.perSecond = perSecond;
            this.usedAt = now;
            for (OperationKind kind : OperationKind.values()) {
                rates.put(kind, new RateLimit(perSecond));
            }
        }

        synchronized boolean take(OperationKind kind, long now) {
            // Another thread may have read the clock later, and got here first.
            long latest = Math.max(usedAt, now);
            usedAt = latest;
            RateLimit rate = requireNonNull(rates.get(kind == OperationKind.ADD ? OperationKind.OTHER : kind));
            boolean allowed = rate.allows(latest, 1);
            if (allowed) {
                rate.take(latest, 1);
            }
            return allowed;
        }
    }
}
