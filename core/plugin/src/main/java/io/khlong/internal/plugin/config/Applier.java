package io.khlong.internal.plugin.config;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Interceptor;
import io.khlong.internal.wire.aws.LocalClient;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs the steps that bring resources into line with the file, and turns a refusal into a mistake with a line. */
public final class Applier {
    /** Outlasts SQS's wait before a deleted queue's name is free, and a cluster's takeover. */
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    private static final long PAUSE_MILLIS = 50;

    /** Temporary errors: a resource is between states, or another node is applying the same file. */
    private static final Set<String> PASSING = Set.of(
            "ServiceUnavailable", "ResourceInUseException", "ConcurrentModificationException", "QueueDeletedRecently");

    private static final System.Logger LOG = System.getLogger(Applier.class.getName());

    public final Engine engine;
    private final Map<String, LocalClient> clients = new HashMap<>();
    private final Duration timeout;

    public Applier(Engine engine, List<AwsService> services, List<Interceptor> interceptors, String baseUrl) {
        this(engine, services, interceptors, baseUrl, TIMEOUT);
    }

    public Applier(
            Engine engine,
            List<AwsService> services,
            List<Interceptor> interceptors,
            String baseUrl,
            Duration timeout) {
        this.engine = engine;
        this.timeout = timeout;
        services.forEach(
                service -> clients.put(service.model().signingName(), new LocalClient(service, interceptors, baseUrl)));
    }

    /** For a step to throw while it waits for its resource. */
    public static AwsException notYet(String status) {
        return ErrorCode.SERVICE_UNAVAILABLE.because("It is still " + status + ".");
    }

    /** Whether a step failed because it was refused, as opposed to giving up its wait or meeting a fault. */
    public static boolean isFinal(RuntimeException failure) {
        return failure instanceof StartException
                && !(failure.getCause() instanceof AwsException cause
                        && PASSING.contains(cause.code().shape()));
    }

    public static <T> Optional<T> find(ErrorCode notFound, Supplier<T> describe) {
        try {
            return Optional.of(describe.get());
        } catch (AwsException e) {
            if (e.code().equals(notFound)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public void run(ConfigScope scope, String kind, String subject, ConfigSection section, Consumer<LocalClient> step) {
        run(scope, kind, subject, section::blamedFor, step);
    }

    /** Runs the step again until it succeeds, so it must start by looking at how things are. */
    public void run(
            ConfigScope scope,
            String kind,
            String subject,
            Function<String, ConfigNode> blame,
            Consumer<LocalClient> step) {
        LocalClient client =
                requireNonNull(clients.get(scope.kind(kind).service())).as(scope.account(), scope.region());
        long deadline = System.nanoTime() + timeout.toNanos();
        // Another node can change a resource between a step's check and its call, so an error is final only if it
        // repeats.
        String lastRefusal = "";
        for (int attempt = 1; ; attempt++) {
            try {
                step.accept(client);
                return;
            } catch (AwsException e) {
                boolean passing = PASSING.contains(e.code().shape());
                if (System.nanoTime() - deadline > 0
                        || (!passing && e.getMessage().equals(lastRefusal))) {
                    throw new StartException(
                            blame.apply(e.getMessage()).place() + ": " + subject + ": " + e.getMessage(), e);
                }
                lastRefusal = e.getMessage();
                if (attempt * PAUSE_MILLIS == 3_000) {
                    LOG.log(Level.INFO, "Waiting for the " + subject + ": " + e.getMessage());
                }
                pause();
            }
        }
    }

    private static void pause() {
        try {
            Thread.sleep(PAUSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StartException("Interrupted while making the config file's resources", e);
        }
    }
}
