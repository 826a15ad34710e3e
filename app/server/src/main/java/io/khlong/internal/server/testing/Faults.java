package io.khlong.internal.server.testing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.config.Spelling;
import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ReceiveFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.server.testing.FaultRule.Effect;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Interceptor;
import io.khlong.internal.wire.aws.LocalClient;
import io.khlong.internal.wire.aws.Resource;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The fault rules in force, and the interceptor that carries them out. Any thread may use it. */
public final class Faults implements Interceptor {
    private static final int MAX_RULES = 1_000;

    private final Map<AwsService, ServiceFaults> services = new LinkedHashMap<>();
    private final ScheduledExecutorService timer;
    private final List<ActiveRule> rules = new CopyOnWriteArrayList<>();
    private final Set<Delay> delays = ConcurrentHashMap.newKeySet();
    private long lastId;

    private record Delay(CompletableFuture<Done> over) {}

    Faults(Engine engine, Map<AwsService, ServiceModule> modules, ScheduledExecutorService timer) {
        modules.forEach((service, module) -> services.put(service, module.faults(engine)));
        this.timer = timer;
    }

    /** Returns its id, or throws an {@link IllegalArgumentException} if it could never strike. */
    public synchronized long add(FaultRule rule) {
        FaultRule.require(rules.size() < MAX_RULES, "There can be at most " + MAX_RULES + " rules.");
        checkKnown(
                "service",
                rule.service(),
                services.keySet().stream().map(Faults::nameOf).toList());
        List<String> operations = new ArrayList<>();
        Set<String> suitable = new LinkedHashSet<>();
        boolean suitsAny = false;
        for (AwsService service : services.keySet()) {
            for (String operation : new TreeSet<>(LocalClient.operationsOf(service))) {
                if (rule.service() == null || rule.service().equals(nameOf(service))) {
                    operations.add(operation);
                }
                if (rule.effect().suits(faultsOf(service), operation)) {
                    suitable.add(
                            rule.effect().isForStandardQueues()
                                    ? nameOf(service).toUpperCase(Locale.ROOT) + "'s " + operation
                                    : operation);
                    suitsAny |= rule.names(nameOf(service), operation);
                }
            }
        }
        checkKnown("operation", rule.operation(), operations);
        FaultRule.require(suitsAny, rule.effect().wireName() + " is only for " + String.join(", ", suitable) + ".");
        rules.add(new ActiveRule(++lastId, rule));
        return lastId;
    }

    static void checkKnown(String what, @Nullable String name, Collection<String> known) {
        if (name != null && !known.contains(name)) {
            String shown = Excerpt.of(name);
            throw new IllegalArgumentException(
                    "Unknown " + what + " '" + shown + "'; the nearest is '" + Spelling.nearest(shown, known) + "'.");
        }
    }

    List<ActiveRule> list() {
        return List.copyOf(rules);
    }

    boolean remove(long id) {
        return rules.removeIf(active -> active.id == id);
    }

    /** Also lets go of the replies that are being delayed. */
    public void clear() {
        rules.clear();
        delays.forEach(delay -> delay.over.complete(Done.DONE));
    }

    @Override
    public <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call) {
        if (rules.isEmpty()) {
            return call.proceed();
        }
        Resource resource = call.resource();
        String operation = call.operation().name();
        List<ActiveRule> matching = rules.stream()
                .filter(active -> active.rule.names(nameOf(call.service()), operation)
                        && active.rule.effect().suits(faultsOf(call.service()), operation)
                        && active.rule.covers(resource))
                .toList();
        long delayMillis = 0;
        for (ActiveRule active : with(Effect.DELAY, matching)) {
            delayMillis += active.strike() ? requireNonNull(active.rule.delayMillis()) : 0;
        }
        CompletableFuture<O> reply = answer(call, matching);
        return delayMillis == 0 ? reply : delayed(reply, delayMillis);
    }

    private <I, O> CompletableFuture<O> answer(AwsCall<I, O> call, List<ActiveRule> matching) {
        ServiceFaults service = faultsOf(call.service());
        for (ActiveRule active : matching) {
            if (active.rule.effect() == Effect.THROTTLE && active.strike()) {
                return CompletableFuture.failedFuture(
                        service.throttling(call.operation().name(), ServiceFaults.THROTTLED));
            }
            if (active.rule.effect() == Effect.ERROR && active.strike()) {
                return CompletableFuture.failedFuture(
                        errorOf(active.rule, service.internalError()).because(ServiceFaults.FAILED));
            }
        }
        List<ActiveRule> partial = with(Effect.PARTIAL_FAILURE, matching);
        if (!partial.isEmpty()) {
            return service.failEntries(
                    call,
                    new EntryFaults(usualCode ->
                            firstToStrike(partial).map(active -> requireNonNullElse(active.rule.code(), usualCode))));
        }
        List<ActiveRule> reordering = with(Effect.REORDER, matching);
        List<ActiveRule> duplicating = with(Effect.DUPLICATE, matching);
        if (reordering.isEmpty() && duplicating.isEmpty()) {
            return call.proceed();
        }
        return service.receive(
                call,
                new ReceiveFaults(
                        () -> firstToStrike(reordering).map(ActiveRule::nextSeed),
                        duplicating.isEmpty()
                                ? null
                                : () -> firstToStrike(duplicating).isPresent()));
    }

    private static Optional<ActiveRule> firstToStrike(List<ActiveRule> rules) {
        return rules.stream().filter(ActiveRule::strike).findFirst();
    }

    private static ErrorCode errorOf(FaultRule rule, ErrorCode usual) {
        return rule.code() != null
                ? ErrorCode.of(rule.code(), requireNonNullElse(rule.status(), 400))
                : new ErrorCode(usual.shape(), usual.queryCode(), requireNonNullElse(rule.status(), usual.status()));
    }

    private ServiceFaults faultsOf(AwsService service) {
        return requireNonNull(services.get(service));
    }

    /** The call takes effect at once, as it does when a reply is slow to come back. */
    private <O> CompletableFuture<O> delayed(CompletableFuture<O> reply, long millis) {
        CompletableFuture<Done> over = new CompletableFuture<>();
        delays.add(new Delay(over));
        Future<?> alarm = timer.schedule(() -> over.complete(Done.DONE), millis, TimeUnit.MILLISECONDS);
        return over.thenCompose(done -> {
            delays.remove(new Delay(over));
            alarm.cancel(false);
            return reply;
        });
    }

    private static List<ActiveRule> with(Effect effect, List<ActiveRule> matching) {
        return matching.stream()
                .filter(active -> active.rule.effect() == effect)
                .toList();
    }

    private static String nameOf(AwsService service) {
        return service.model().signingName();
    }
}
