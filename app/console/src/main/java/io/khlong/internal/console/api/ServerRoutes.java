package io.khlong.internal.console.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.AccountUsage;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Peers;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ScopeGauge;
import io.khlong.internal.plugin.console.Scopes;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.text.Alphabet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of the admin API that belongs to no one service. */
public record ServerRoutes(
        StatusCollector statuses, Supplier<List<ResourceKind<?>>> kinds, String version, Predicate<Exchange> ready) {
    private static final int PAGE_RESOURCES = 500;

    /** {@code account} is the one that the caller's key or signature stands for. */
    record Server(String version, long now, String account) {}

    record Disk(long usedBytes, long freeBytes, long reserveBytes, boolean low) {
        static @Nullable Disk of(@Nullable Space space) {
            return space == null
                    ? null
                    : new Disk(
                            space.usedBytes(),
                            space.freeBytes(),
                            space.reserveBytes(),
                            space.level() != Space.Level.AMPLE);
        }
    }

    record Nodes(List<Peers.Member> nodes) {}

    /** The keys of a kind's numbers that say how things stand now, as opposed to its counters. */
    record Kind(String name, List<String> levels, List<String> ages) {}

    record Status(
            boolean ready,
            int nodes,
            @Nullable Disk disk,
            AccountUsage.@Nullable Storage storage,
            List<Kind> kinds,
            Map<String, Long> numbers,
            List<Scopes.Scope> scopes) {}

    record Page(List<ResourceSummary> resources, @Nullable String next) {}

    public List<AdminRoute> table() {
        AdminApi api = new AdminApi(statuses, null);
        return List.of(
                api.get("server", this::server),
                api.get("status", this::status),
                api.get("resources", this::resources),
                // The nodes' addresses are the operator's business.
                new AdminRoute(
                        "GET",
                        ConsoleApi.PREFIX + "nodes",
                        AdminRoute.Access.SERVER,
                        request -> CompletableFuture.supplyAsync(
                                () -> AdminApi.json(new Nodes(statuses.engine().members())), statuses.background())));
    }

    private CompletableFuture<Server> server(AdminRequest request) {
        String account = request.seesAllAccounts() && request.parameter("account") == null
                ? Caller.claimedBy(request.exchange(), null).account()
                : request.account();
        return completedFuture(new Server(version, statuses.engine().now(), account));
    }

    private CompletableFuture<Status> status(AdminRequest request) {
        Engine engine = statuses.engine();
        List<ResourceKind<?>> all = kinds.get();
        Map<String, Long> numbers = new LinkedHashMap<>();
        CompletableFuture<Void> asked = CompletableFuture.allOf();
        for (ScopeGauge gauge :
                all.stream().flatMap(kind -> kind.scopeGauges().stream()).toList()) {
            Address holder = new Address(gauge.machineKind(), request.account(), request.region(), "");
            asked = asked.thenCompose(earlier -> statuses.take(List.of(holder), gauge.value()))
                    .thenAccept(found -> found.forEach(entry -> numbers.put(gauge.metric(), entry.status())));
        }
        Disk disk = Disk.of(engine.space());
        AccountUsage.Storage own = engine.accounts().storageOf(request.account());
        AccountUsage.Storage storage = own.limitBytes() == AccountUsage.UNLIMITED ? null : own;
        List<Kind> described = all.stream()
                .map(kind -> new Kind(kind.name(), keysOf(kind, Measure.Type.GAUGE), keysOf(kind, Measure.Type.AGE)))
                .toList();
        return asked.thenCompose(done -> Scopes.of(engine, all, request))
                .thenApply(scopes -> new Status(
                        ready.test(request.exchange()),
                        engine.nodes(),
                        disk,
                        storage,
                        described,
                        numbers,
                        scopes.scopes()));
    }

    private static List<String> keysOf(ResourceKind<?> kind, Measure.Type type) {
        return kind.measures().stream()
                .filter(measure -> measure.type() == type)
                .map(Measure::key)
                .toList();
    }

    private CompletableFuture<Page> resources(AdminRequest request) {
        request.refuseOtherParameters("kind", "prefix", "from", "account", "region");
        String name = request.required("kind");
        ResourceKind<?> kind = kinds.get().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> AdminReplies.BAD_REQUEST.because("The parameter kind must be one of "
                        + kinds.get().stream().map(ResourceKind::name).toList() + "."));
        String account = request.account();
        String region = request.region();
        String prefix = requireNonNullElse(request.parameter("prefix"), "");
        String after = request.parameter("from");
        if (!Stream.of(prefix, requireNonNullElse(after, ""))
                .allMatch(text -> text.isEmpty() || Alphabet.VISIBLE.spells(text, 256))) {
            throw AdminReplies.BAD_REQUEST.because("No name starts with that prefix or from.");
        }
        return statuses.engine()
                .read(store -> kind.index(account, region).page(store, prefix, after, PAGE_RESOURCES))
                .thenCompose(names -> {
                    List<CompletableFuture<Optional<ResourceSummary>>> replies = names.items().stream()
                            .map(item -> summaryOf(kind, kind.address(account, region, item.name())))
                            .toList();
                    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
                            .thenApply(done -> new Page(
                                    replies.stream()
                                            .flatMap(reply -> reply.join().stream())
                                            .toList(),
                                    names.hasMore() ? names.last() : null));
                });
    }

    /** One that cannot answer is listed all the same, with the reason and no numbers. */
    private <S> CompletableFuture<Optional<ResourceSummary>> summaryOf(ResourceKind<S> kind, Address address) {
        return statuses.engine()
                .submit(address, kind.status(false))
                .handleAsync(
                        (status, failure) -> failure == null
                                ? status.map(found -> ResourceSummary.of(kind, address, found))
                                : Optional.of(new ResourceSummary(
                                        kind.arn(address),
                                        kind.name(),
                                        address.name(),
                                        Map.of(),
                                        String.valueOf(Failures.causeOf(failure).getMessage()),
                                        null)),
                        statuses.background());
    }
}
