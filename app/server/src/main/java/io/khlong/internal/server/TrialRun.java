package io.khlong.internal.server;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.runtime.BufferedSecureRandom;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Platform;
import io.khlong.internal.engine.store.MemoryStore;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.wire.aws.AwsService;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.EventExecutor;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Makes a config file's resources on an empty store in memory, which is then thrown away. Only the services can tell
 * whether a value is right, and what they have made on the real store cannot be taken back: it may hold a message by then.
 */
final class TrialRun {
    private static final long CACHE_BYTES = 1 << 20;
    private static final long STOP_SECONDS = 5;

    /**
     * Refusals that the real store might not give: of a reference to something that the file does not declare.
     * One that names a flag is about the settings, which are the same here.
     */
    private static final Pattern INCONCLUSIVE =
            Pattern.compile("(?:not exist|not found|Unable to validate)(?!.* --[a-z])");

    private static final String OUT_OF_MEMORY = "memory for resources is used up";

    private TrialRun() {}

    /** Throws a {@link StartException} if a service refuses a resource. */
    static void check(ServerOptions options, Outbound outbound, String baseUrl) {
        Deque<Consumer<Applier>> steps = new ArrayDeque<>();
        options.resources().forEachStep(steps::add);
        while (!steps.isEmpty()) {
            int before = steps.size();
            takeWhileMemoryLasts(steps, options, outbound, baseUrl);
            if (steps.size() == before) {
                // This one alone is too large to be tried.
                steps.remove();
            }
        }
    }

    /** A trial has a third of the memory that the real resources may have, so a large file takes several. */
    private static void takeWhileMemoryLasts(
            Deque<Consumer<Applier>> steps, ServerOptions options, Outbound outbound, String baseUrl) {
        // Nothing is delivered, so nothing is written there.
        Path noFolder = options.dataFolder().resolve("trial");
        ServiceContext context = new ServiceContext(
                false,
                options.security().enforcePolicies(),
                true,
                false,
                true,
                false,
                false,
                true,
                noFolder,
                baseUrl,
                outbound,
                options.services());
        List<ServiceModule> modules =
                Plugins.ALL.stream().map(plugin -> plugin.create(context)).toList();
        EventExecutor loop = new DefaultEventExecutor(new DaemonThreads("khlong-trial"));
        ExecutorService storeThread = new DaemonThreads("khlong-trial-store").pool(1);
        long heap = Runtime.getRuntime().maxMemory();
        Engine engine = Engine.open(
                new MemoryStore(heap / 2),
                new Platform(
                        List.of(new NettyLoop(loop)),
                        storeThread,
                        storeThread,
                        options.wallClock(),
                        BufferedSecureRandom::new,
                        CACHE_BYTES,
                        new MemoryBudget(heap / 3, 1, 1)),
                Services.machineKindsOf(modules));
        try {
            List<AwsService> apis =
                    modules.stream().map(module -> module.connect(engine)).toList();
            engine.start().join();
            Applier applier = new Applier(engine, apis, List.of(), baseUrl);
            while (!steps.isEmpty()) {
                attempt(steps.element(), applier);
                steps.remove();
            }
        } catch (StartException e) {
            if (!String.valueOf(e.getMessage()).contains(OUT_OF_MEMORY)) {
                throw e;
            }
        } finally {
            modules.forEach(ServiceModule::close);
            loop.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
            storeThread.shutdown();
        }
    }

    private static void attempt(Consumer<Applier> step, Applier applier) {
        try {
            step.accept(applier);
        } catch (StartException e) {
            if (!INCONCLUSIVE.matcher(String.valueOf(e.getMessage())).find()) {
                throw e;
            }
        }
    }
}
