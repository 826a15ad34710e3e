package io.khlong.internal.server;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.runtime.BufferedSecureRandom;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Platform;
import io.khlong.internal.engine.runtime.TrialStore;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServiceOptions;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.server.config.Declaration;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.Interceptor;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.EventExecutor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Applies declarations to a copy of the resources that they name, which is then thrown away. Only the services can tell
 * whether a value is right, and what they have done to a real resource cannot be taken back.
 *
 * @param started the settings that the server runs with
 * @param services the services' settings in the new file
 */
record TrialRun(Engine live, ServerOptions started, ServiceOptions services, Outbound outbound, String baseUrl) {
    private static final long CACHE_BYTES = 1 << 20;
    private static final long STOP_SECONDS = 5;

    /** Short, because a copy has little to wait for. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** It is final if a service gave it, and not if memory or the store failed. */
    record Refusal(String reason, boolean isFinal) {}

    Optional<Refusal> onLiveResources(List<Declaration> changed) {
        return run(live.trialStore(Set.of()), changed);
    }

    /** As if the changed resources were just as their earlier declarations, if any, had made them. */
    Optional<Refusal> onUntouchedResources(List<Declaration> before, List<Declaration> changed) {
        TrialStore store =
                live.trialStore(changed.stream().flatMap(TrialRun::addressesOf).collect(Collectors.toSet()));
        // What was accepted once and is refused now, such as a link to a queue that is gone, is not the new file's
        // mistake.
        var unused = run(store, before);
        return run(store, changed);
    }

    private static Stream<Address> addressesOf(Declaration declared) {
        return Plugins.ALL.stream()
                .flatMap(plugin -> plugin.resourceKinds().stream())
                .filter(kind -> kind.service().equals(declared.kind().service()))
                .map(kind -> kind.address(
                        declared.scope().account(),
                        declared.scope().region(),
                        declared.node().key()));
    }

    /** When its memory is used up it starts again on the same store, with no machine loaded. */
    private Optional<Refusal> run(TrialStore store, List<Declaration> declarations) {
        Deque<Declaration.Step> steps = new ArrayDeque<>(Declaration.stepsOf(declarations));
        while (!steps.isEmpty()) {
            int before = steps.size();
            MemoryBudget memory = live.memory().forTrial();
            try {
                take(steps, store, memory);
            } catch (RuntimeException e) {
                if (!memory.hasRefused() || steps.size() == before) {
                    return Optional.of(
                            new Refusal(String.valueOf(e.getMessage()), !memory.hasRefused() && Applier.isFinal(e)));
                }
            }
        }
        return Optional.empty();
    }

    private void take(Deque<Declaration.Step> steps, TrialStore store, MemoryBudget memory) {
        // Nothing is delivered, so nothing is written there.
        Path noFolder = started.dataFolder().resolve("trial");
        ServiceContext context = new ServiceContext(
                false,
                started.security().enforcePolicies(),
                true,
                false,
                true,
                false,
                false,
                true,
                noFolder,
                baseUrl,
                outbound,
                services);
        List<ServiceModule> modules =
                Plugins.ALL.stream().map(plugin -> plugin.create(context)).toList();
        EventExecutor loop = new DefaultEventExecutor(new DaemonThreads("khlong-trial"));
        ExecutorService storeThread = new DaemonThreads("khlong-trial-store").pool(1);
        try {
            Engine engine = Engine.openTrial(
                    store,
                    new Platform(
                            List.of(new NettyLoop(loop)),
                            storeThread,
                            storeThread,
                            started.wallClock(),
                            BufferedSecureRandom::new,
                            CACHE_BYTES,
                            memory),
                    Services.machineKindsOf(modules));
            Map<AwsService, KmsRules> apis = new LinkedHashMap<>();
            modules.forEach(module -> apis.put(module.connect(engine), module.kmsRules(engine)));
            engine.start().join();
            // Without real data the guard only warns, which it will do when the step is taken.
            List<Interceptor> guard = started.holdsRealData() ? Services.kmsGuard(started, apis) : List.of();
            Applier applier = new Applier(engine, List.copyOf(apis.keySet()), guard, baseUrl, TIMEOUT);
            while (!steps.isEmpty()) {
                steps.element().action().accept(applier);
                steps.remove();
            }
        } finally {
            modules.forEach(ServiceModule::close);
            loop.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
            storeThread.shutdown();
        }
    }
}
