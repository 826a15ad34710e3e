package io.khlong.internal.kit.auth;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.access.Protected;
import io.khlong.internal.kit.admin.AdminCaller;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRoute.Access;
import io.khlong.internal.kit.policy.AccessRequest;
import io.khlong.internal.kit.policy.Policy;
import io.khlong.internal.kit.policy.Principal;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.aws.Interceptor;
import io.khlong.internal.wire.http.Exchange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds every call of a server with keys to its caller's identity policy and its resource's policy. */
public final class Authorizer implements Interceptor {
    private static final CompletableFuture<Void> PASSED = CompletableFuture.allOf();

    private final Engine engine;
    private final AccessKeys keys;
    private final Map<String, GuardedService> byName = new HashMap<>();

    public Authorizer(Engine engine, AccessKeys keys, List<AwsService> services) {
        this.engine = engine;
        this.keys = keys;
        services.forEach(service -> byName.put(service.model().signingName(), (GuardedService) service));
    }

    /** The command of an operation that {@linkplain AccessRules#guardsItself guards itself}, with any check it needs. */
    public static <M extends Protected, R> Command<M, R> guard(AwsRequest request, Command<M, R> command) {
        Deferred deferred = request.attached(Deferred.class);
        if (deferred == null) {
            return command;
        }
        deferred.taken = true;
        return new Protected.Guarded<>(deferred.claim(), command);
    }

    /**
     * For such an operation that needs more than its first permission: the claim that the resource's machine must admit.
     * It is null on a server without keys, and throws a denial if the key's own policy has one.
     */
    public static @Nullable Claim claim(AwsRequest request, Permission need) {
        Deferred deferred = request.attached(Deferred.class);
        if (deferred == null) {
            return null;
        }
        deferred.taken = true;
        return deferred.claims.apply(need);
    }

    @Override
    public <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call) {
        AccessRules rules = ((GuardedService) call.service()).rules();
        CompletableFuture<O> outcome;
        try {
            outcome = admit(call, rules);
        } catch (Rejection e) {
            outcome = CompletableFuture.failedFuture(e);
        }
        return inWordsOf(rules.denial(), outcome);
    }

    private <I, O> CompletableFuture<O> admit(AwsCall<I, O> call, AccessRules rules) {
        AwsRequest request = call.request();
        Caller caller = request.caller();
        AccessKey key = caller.keyId() == null ? null : keys.key(caller.keyId(), caller.account());
        Principal principal = key == null
                ? new Principal.Anonymous()
                : new Principal.Key(key.account(), key.id(), caller.region(), request.sourceIp(), request.isSecure());
        List<Permission> needs = rules.needsOf(call.operation(), call.input(), caller);
        Address holder =
                rules.guardsItself(call.operation().name()) ? needs.get(0).holder() : null;
        if (holder != null) {
            Deferred deferred = new Deferred(needs.get(0), need -> claimOf(key, principal, need, need.resource()));
            if (!rules.isJudgedByEntry(call.operation().name())) {
                // The key's own denial comes before the handler does anything.
                var unused = deferred.claim();
            }
            request.attach(deferred);
            CompletableFuture<O> outcome = call.proceed();
            // A handler that finds fault with its input sends no command, but a refusal still comes first, as on AWS.
            return deferred.taken || rules.isNamedByToken(call.operation().name())
                    ? outcome
                    : outcome.handle((output, failure) -> deferred.taken)
                            .thenCompose(taken -> taken ? PASSED : ask(holder, deferred.claim()))
                            .thenCompose(passed -> outcome);
        }
        return checkAll(key, principal, rules, needs)
                .thenCompose(passed -> rules.storedNeedsOf(call.input(), caller, engine))
                .thenCompose(more -> checkAll(key, principal, rules, more))
                .thenCompose(passed -> call.proceed());
    }

    private CompletableFuture<Void> checkAll(
            @Nullable AccessKey key, Principal principal, AccessRules rules, List<Permission> needs) {
        CompletableFuture<Void> checks = PASSED;
        for (Permission need : needs) {
            checks = checks.thenCompose(passed -> rules.exactResourceOf(need, engine))
                    .thenCompose(resource -> check(key, principal, need, resource));
        }
        return checks;
    }

    /** Lets a request in to a route outside the AWS APIs, or throws a 401 or 403. */
    public AdminCaller admit(Exchange exchange, Access access) {
        AccessKey key = keys.identifyCaller(exchange);
        boolean wholeServer = access == Access.SERVER;
        Permission need = Permission.ownersOnly(
                wholeServer ? "khlong:Control" : "khlong:Inspect", "*", wholeServer ? keys.operator() : key.account());
        String sourceIp = exchange.remoteAddress().getHostAddress();
        Principal principal =
                new Principal.Key(key.account(), key.id(), Caller.DEFAULT_REGION, sourceIp, exchange.isSecure());
        try {
            claimOf(key, principal, need, need.resource()).check(need.owner(), Policy.NONE);
        } catch (Rejection e) {
            throw AdminReplies.FORBIDDEN.because(e.getMessage());
        }
        return new KeyHolder(key, principal);
    }

    private CompletableFuture<Void> check(
            @Nullable AccessKey key, Principal principal, Permission need, String exactResource) {
        Claim claim = claimOf(key, principal, need, exactResource);
        if (need.holder() == null) {
            claim.check(need.owner(), Policy.NONE);
            return PASSED;
        }
        return ask(need.holder(), claim);
    }

    private CompletableFuture<Void> ask(Address holder, Claim claim) {
        return engine.submit(holder, new Protected.Admit(claim)).thenAccept(done -> {});
    }

    private Claim claimOf(@Nullable AccessKey key, Principal principal, Permission need, String exactResource) {
        AccessRequest attempt =
                new AccessRequest(principal, need.action(), need.resource(), engine.now(), need.facts());
        Claim.Standing standing = key == null ? Claim.Standing.NOT_ALLOWED : Claim.Standing.UNRESTRICTED;
        if (key != null && key.policy() != null) {
            Policy.Verdict verdict = key.policy().judge(attempt.on(exactResource));
            if (verdict == Policy.Verdict.DENIED) {
                throw Claim.Denial.ACCESS_DENIED.because(
                        attempt.refusedBecause("of an explicit deny in an identity-based policy"));
            }
            standing = verdict.allows() ? Claim.Standing.ALLOWED : Claim.Standing.NOT_ALLOWED;
        }
        return new Claim(attempt, standing, need.reach(), need.part());
    }

    private static <T> CompletableFuture<T> inWordsOf(ErrorCode denial, CompletableFuture<T> outcome) {
        return outcome.exceptionallyCompose(failure -> {
            Throwable cause = Failures.causeOf(failure);
            return CompletableFuture.failedFuture(
                    cause instanceof Rejection rejection && rejection.reason() instanceof Claim.Denial
                            ? denial.because(rejection.getMessage())
                            : failure);
        });
    }

    /** A claim that is left for the handler to send with its command. */
    private static final class Deferred {
        final Function<Permission, Claim> claims;
        volatile boolean taken;
        private final Permission first;
        private @Nullable Claim claim;

        Deferred(Permission first, Function<Permission, Claim> claims) {
            this.first = first;
            this.claims = claims;
        }

        Claim claim() {
            if (claim == null) {
                claim = claims.apply(first);
            }
            return claim;
        }
    }

    private final class KeyHolder implements AdminCaller {
        private final AccessKey key;
        private final Principal principal;

        KeyHolder(AccessKey key, Principal principal) {
            this.key = key;
            this.principal = principal;
        }

        @Override
        public String account() {
            return key.account();
        }

        @Override
        public String keyId() {
            return key.id();
        }

        @Override
        public CompletableFuture<Void> require(String action, Arn resource) {
            GuardedService service = byName.get(resource.service());
            Permission need = service == null
                    ? Permission.ownersOnly(action, resource)
                    : service.rules().needOf(action, resource);
            return inWordsOf(
                    AdminReplies.FORBIDDEN, PASSED.thenCompose(start -> check(key, principal, need, need.resource())));
        }
    }
}
