package io.khlong.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.console.ConsoleRoutes;
import io.khlong.internal.console.requests.RequestMonitor;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.LogLimiter;
import io.khlong.internal.kit.StorageTotals;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.auth.AccessKeys;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.kit.token.SecretKeeper;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.server.limits.RequestLimiter;
import io.khlong.internal.server.limits.StorageLimiter;
import io.khlong.internal.server.limits.Throttling;
import io.khlong.internal.server.localstack.LocalStackRoutes;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.server.testing.TestControls;
import io.khlong.internal.wire.aws.Authenticator;
import io.khlong.internal.wire.aws.AwsRouter;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.Interceptor;
import io.khlong.internal.wire.aws.RestClaims;
import io.khlong.internal.wire.aws.RestRouter;
import io.khlong.internal.wire.aws.RestService;
import io.khlong.internal.wire.http.HttpHandler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the services together, and passes each request to the one that it is for. */
final class Services implements AutoCloseable {
    private final ServerOptions options;
    private final Outbound outbound;
    private final RequestMonitor requests = new RequestMonitor(System.out::println);
    private final List<ServiceModule> modules;
    private final String baseUrl;
    private final LocalStackSupport localStack;
    private List<AdminRoute> routeTable = List.of();
    private @Nullable Engine engine;
    private @Nullable DeclaredResources declared;
    private @Nullable AccessKeys keys;
    private @Nullable RequestLimiter requestLimiter;
    private @Nullable StorageLimiter storageLimiter;
    private @Nullable TestControls testControls;
    private @Nullable ConsoleRoutes console;

    Services(
            ServerOptions options,
            String baseUrl,
            MemoryBudget memory,
            boolean embedded,
            LocalStackSupport localStack) {
        this.localStack = localStack;
        this.options = options;

        this.baseUrl = baseUrl;
        requests.setLogging(options.logRequests());
        outbound = new Outbound(options.outbound(), memory.maxCalls());
        ServiceContext context = new ServiceContext(
                options.enforceQuotas(),
                options.security().enforcePolicies(),
                options.isInMemory(),
                options.holdsRealData(),
                options.encryptionKeyFile() != null,
                options.database() != null,
                embedded,
                false,
                options.dataFolder(),
                baseUrl,
                outbound,
                options.services());
        modules = Plugins.ALL.stream().map(plugin -> plugin.create(context)).toList();
    }

    List<MachineKind> machineKinds() {
        return machineKindsOf(modules);
    }

    static List<MachineKind> machineKindsOf(List<ServiceModule> modules) {
        return Stream.concat(
                        modules.stream().flatMap(module -> module.machineKinds().stream()),
                        Stream.of(SecretKeeper.MACHINES, StorageTotals.MACHINES))
                .toList();
    }

    HttpHandler connect(Engine engine, List<AdminRoute> serverRoutes, @Nullable String publicUrl, HostNames names) {
        Map<AwsService, ServiceModule> connected = new LinkedHashMap<>();
        Map<AwsService, KmsRules> kms = new HashMap<>();
        for (ServiceModule module : modules) {
            AwsService api = module.connect(engine);
            connected.put(api, module);
            kms.put(api, module.kmsRules(engine));
        }
        List<AwsService> apis = List.copyOf(connected.keySet());

        List<Interceptor> forAll = kmsGuard(options, kms);
        this.engine = engine;
        declared = new DeclaredResources(options.resources(), () -> new Applier(engine, apis, forAll, baseUrl));
        testControls = options.testControls() ? new TestControls(engine, connected, declared::applyAll) : null;
        keys = options.security().hasKeys() ? new AccessKeys(options.security().keys()) : null;
        Authorizer authorizer = keys == null ? null : new Authorizer(engine, keys, apis);
        Authenticator authenticator =
                requireNonNullElse(keys, options.resources().withoutKeys());
        Throttling throttling = new Throttling(engine, connected);
        requestLimiter = new RequestLimiter(engine, throttling, keys != null);
        storageLimiter = new StorageLimiter(engine, throttling);
        List<Interceptor> interceptors = interceptors(authorizer, forAll);
        RestService objects = apis.stream()
                .filter(RestService.class::isInstance)
                .map(RestService.class::cast)
                .findFirst()
                .orElseThrow();
        routeTable = Stream.concat(serverRoutes.stream(), adminRoutes(engine).stream())
                .toList();
        return requests.watching(new AdminRoutes(
                routeTable,
                new OriginGuard(options.security(), options.publicUrl(), names),
                authorizer,
                localStack.forwarding(new AwsRouter(apis, authenticator, interceptors, publicUrl), apis),
                new RestClaims(names.buckets(), apis),
                new RestRouter(objects, authenticator, interceptors, names.buckets(), publicUrl)));
    }

    static List<Interceptor> kmsGuard(ServerOptions options, Map<AwsService, KmsRules> rules) {
        return options.encryptionKeyFile() == null
                ? List.of(new KmsGuard(rules, options.holdsRealData(), new LogLimiter()))
                : List.of();
    }

    /** The first is outermost. */
    private List<Interceptor> interceptors(@Nullable Authorizer authorizer, List<Interceptor> forAll) {
        List<Interceptor> chain = new ArrayList<>();
        chain.add(requireNonNull(requestLimiter));
        if (authorizer != null) {
            chain.add(authorizer);
        }
        // After the authorizer, so that a stranger does not learn that an account is full.
        chain.add(requireNonNull(storageLimiter));
        chain.addAll(options.resources().interceptors());
        chain.addAll(forAll);
        // Last, since it may stand in for a handler.
        if (testControls != null) {
            chain.add(testControls.faults());
        }
        return chain;
    }

    private List<AdminRoute> adminRoutes(Engine engine) {
        List<AdminRoute> table = new ArrayList<>(HealthChecks.routes(engine, localStack.scripts()));
        if (testControls != null) {
            table.addAll(testControls.routes());
        }

        String version = requireNonNullElse(Services.class.getPackage().getImplementationVersion(), "unpackaged");
        console = new ConsoleRoutes(
                engine,
                Plugins.ALL,
                requests,
                version,
                check -> engine.isReady() && !localStack.scripts().delays(check));
        StatusCollector statuses = console.statuses();
        for (ServiceModule module : modules) {
            for (AdminRoute route : module.adminRoutes(statuses)) {
                table.add(
                        module.routesThatAddData().contains(route.path())
                                ? requireNonNull(storageLimiter).guard(route)
                                : route);
            }
        }
        table.addAll(console.all());
        table.addAll(new LocalStackRoutes(engine, localStack.scripts(), Plugins.ALL, version).all());
        return table;
    }

    /** Returns when the config file's resources are ready. */
    void start() {
        modules.forEach(ServiceModule::start);
        requireNonNull(declared).applyAll();
        applyLimits(options);
    }

    private void applyLimits(ServerOptions wanted) {
        requireNonNull(requestLimiter).setLimit(wanted.requestLimit());
        requireNonNull(engine)
                .memory()
                .shareBetweenAccounts(
                        wanted.requestLimit().isSet() || wanted.storageLimit().isSet());
        requireNonNull(storageLimiter).setLimit(wanted.storageLimit());
    }

    /**
     * Throws, having changed nothing, if the file has a mistake. Otherwise the settings come first, so that no resource can
     * hold them up.
     *
     * @return what kept the resources from being applied
     */
    Optional<String> reload(ServerOptions next, Runnable applyOtherSettings) {
        DeclaredResources resources = requireNonNull(declared);
        Optional<String> obstacle = resources.judge(
                next.resources(), new TrialRun(requireNonNull(engine), options, next.services(), outbound, baseUrl));
        if (keys != null) {
            keys.replaceWith(next.security().keys());
        }
        applyOtherSettings.run();
        applyLimits(next);
        modules.forEach(module -> module.reload(next.services()));
        return obstacle.or(() -> resources.applyChanges(next.resources()));
    }

    List<AdminRoute> routeTable() {
        return routeTable;
    }

    @Nullable
    TestControls testControls() {
        return testControls;
    }

    @Override
    public void close() {
        if (testControls != null) {
            testControls.close();
        }
        if (storageLimiter != null) {
            storageLimiter.close();
        }
        modules.forEach(ServiceModule::close);
        outbound.close();
        requests.close();
        if (console != null) {
            console.close();
        }
    }
}
