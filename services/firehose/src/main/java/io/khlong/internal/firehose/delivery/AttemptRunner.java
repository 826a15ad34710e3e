package io.khlong.internal.firehose.delivery;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.firehose.FirehoseOptions;
import io.khlong.internal.firehose.api.DestinationCheck;
import io.khlong.internal.firehose.conversion.TableCatalog;
import io.khlong.internal.firehose.job.Job;
import io.khlong.internal.firehose.job.JobMemory;
import io.khlong.internal.firehose.job.Sink;
import io.khlong.internal.firehose.processing.ProcessingSink;
import io.khlong.internal.firehose.s3.ConvertingSink;
import io.khlong.internal.firehose.s3.LocalSpace;
import io.khlong.internal.firehose.s3.ObjectSink;
import io.khlong.internal.firehose.s3.ObjectStore;
import io.khlong.internal.firehose.s3.ObjectWriter;
import io.khlong.internal.firehose.s3.OwnBuckets;
import io.khlong.internal.firehose.s3.RequestSpool;
import io.khlong.internal.firehose.s3.S3Client;
import io.khlong.internal.firehose.s3.S3Service;
import io.khlong.internal.firehose.settings.Conversion;
import io.khlong.internal.firehose.settings.Destination;
import io.khlong.internal.firehose.settings.DestinationDocument;
import io.khlong.internal.firehose.settings.Processing;
import io.khlong.internal.firehose.settings.Target;
import io.khlong.internal.firehose.sink.HttpEndpointSink;
import io.khlong.internal.firehose.sink.RedshiftSink;
import io.khlong.internal.firehose.sink.SearchSink;
import io.khlong.internal.firehose.sink.SplunkSink;
import io.khlong.internal.firehose.stream.Attempt;
import io.khlong.internal.firehose.stream.AttemptOutcome;
import io.khlong.internal.firehose.stream.BufferedRecord;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.firehose.stream.DeliveryDriver;
import io.khlong.internal.firehose.stream.DeliveryStreams;
import io.khlong.internal.firehose.stream.ErrorLine;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.FirehoseError;
import io.khlong.internal.firehose.stream.Lane;
import io.khlong.internal.firehose.stream.Report;
import io.khlong.internal.firehose.stream.Routed;
import io.khlong.internal.kit.DriverReports;
import io.khlong.internal.kit.LogLimiter;
import io.khlong.internal.kit.LogText;
import io.khlong.internal.kit.Quotations;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.outbound.SerialExecutors;
import io.khlong.internal.outbound.retry.RetryLimit;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.wire.aws.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the attempts of every delivery stream. Workers read, process and encode records; none of them waits for
 * the outside. An attempt that is cut off, by a stop or a crash, is made again after the next start.
 */
public final class AttemptRunner implements DeliveryDriver, DestinationCheck, AutoCloseable {
    /** Within the data folder. */
    public static final String STAGING = "staging";

    private static final System.Logger LOG = System.getLogger(AttemptRunner.class.getName());
    private static final Failure SUPERSEDED = new Failure("Superseded", "The attempt was cut off.");
    private static final int DATABASE_THREADS = 64;
    private static final int COPIES_PER_CLUSTER = 4;

    /**
     * Workers often wait for the store or a sync, so there are at least this many. The memory budget limits what they
     * hold.
     */
    private static final int FEWEST_WORKERS = 4;

    private final Engine engine;
    private final TableCatalog catalog;
    private final Outbound outbound;
    private final Workers workers;
    private final Workers databaseThreads = new Workers("khlong-firehose-jdbc", DATABASE_THREADS);
    private final SerialExecutors databaseLanes = new SerialExecutors(databaseThreads);
    private final @Nullable URI s3Endpoint;
    private final OwnBuckets ownBuckets;
    private final ObjectWriter objects;
    private final boolean holdsRealData;
    private final boolean encryptsObjects;
    private final boolean storesOnDisk;
    private final LocalSpace localSpace;
    private final LogLimiter errorOutputLog = new LogLimiter();
    private final ConvertingSink converting;

    public AttemptRunner(Engine engine, ServiceContext context, FirehoseOptions options) {
        Path dataFolder = context.dataFolder();
        this.holdsRealData = context.holdsRealData();
        // Only a cluster is sure to keep them in the store, and never in the folder.
        this.encryptsObjects = context.clustered() && context.encrypted();
        this.storesOnDisk = !context.inMemory();
        this.localSpace = new LocalSpace(dataFolder);
        this.engine = engine;
        this.outbound = context.outbound();
        this.workers = new Workers(
                "khlong-firehose", Math.max(FEWEST_WORKERS, Runtime.getRuntime().availableProcessors()));
        catalog = new TableCatalog(options.tables(), options.glueEndpoint(), outbound);
        URI s3 = options.s3Endpoint();
        this.s3Endpoint = s3;
        this.ownBuckets = new OwnBuckets(engine, context);
        ObjectStore outside = s3 == null
                ? null
                : new S3Service(new S3Client(s3, options.s3VirtualHosted(), outbound, workers), workers);
        this.objects =
                new ObjectWriter(dataFolder.resolve(STAGING), outside == null ? ownBuckets::storeFor : name -> outside);
        this.converting = new ConvertingSink(objects, catalog);
    }

    public TableCatalog catalog() {
        return catalog;
    }

    @Override
    public CompletableFuture<Void> check(Address stream, Destination destination) {
        checkKmsKeys(stream, destination);
        Conversion conversion = destination.target() instanceof Target.S3 s3 ? s3.conversion() : null;
        // Only jq and the file formats are slow to load, and the workers may be busy.
        Executor checker = conversion == null && destination.processing().query() == null ? Runnable::run : workers;
        return CompletableFuture.runAsync(() -> ProcessingSink.check(destination.processing(), outbound), checker)
                .thenComposeAsync(
                        checked -> conversion == null
                                ? completedFuture(null)
                                : converting.check(stream, conversion, workers),
                        checker);
    }

    /** Files in the data folder are plain text, so a key is refused where that matters, as it is for the store. */
    private void checkKmsKeys(Address stream, Destination destination) {
        boolean asks = Stream.of(destination.s3(), destination.backup())
                .anyMatch(bucket -> bucket != null && !bucket.kmsKey().isEmpty());
        if (!asks || s3Endpoint != null || encryptsObjects) {
            return;
        }
        if (holdsRealData) {
            throw FirehoseError.invalid(
                    "This server would write the objects in plain text, because it was started without"
                            + " --s3-endpoint. Start it with that, or give the bucket no KMSEncryptionConfig.");
        }
        LOG.log(
                Level.WARNING,
                DeliveryStreams.arn(stream) + " asked for KMS encryption, but objects in buckets/ are NOT encrypted");
    }

    @Override
    public void dispatch(Attempt attempt) {
        var unused = CompletableFuture.supplyAsync(
                        () -> DestinationDocument.of(attempt.definition().plan())
                                .meaning(),
                        workers)
                .thenCompose(destination -> carryOut(attempt, destination))
                .exceptionallyCompose(failure -> {
                    AttemptOutcome outcome = ownFault(attempt, failure);
                    log(attempt, outcome, reason -> reason);
                    return report(attempt, outcome, List.of());
                });
    }

    private CompletableFuture<Done> carryOut(Attempt attempt, Destination destination) {
        String endpoint = endpointOf(attempt, destination);
        JobMemory memory = new JobMemory(
                engine.memory(), requireNonNullElse(endpoint, attempt.stream().toString()));
        RequestSpool spool = new RequestSpool(objects, this::hasRoomToSpool);
        Job job = new Job(attempt, destination, engine, workers, memory, spool);
        Sink sink = sinkOf(job);
        return (endpoint == null ? CompletableFuture.<Void>completedFuture(null) : memory.holdConnection())
                .thenCompose(connected ->
                        memory.hold(attempt.givenUp() == null ? sink.heapBytes(job) : sink.heapBytesToGiveUp(job)))
                .thenComposeAsync(held -> run(sink, job), workers)
                .exceptionally(failure -> ownFault(attempt, failure))
                .thenComposeAsync(
                        outcome -> {
                            log(
                                    attempt,
                                    outcome,
                                    reason -> sink.mayQuoteRecords() ? withoutRecords(reason, job) : reason);
                            logErrorOutput(job, outcome);
                            // An attempt that is to be made again will store its objects again.
                            return report(
                                    attempt,
                                    outcome,
                                    outcome instanceof AttemptOutcome.Settled ? job.objects() : List.of());
                        },
                        workers)
                .whenComplete((done, failure) -> {
                    memory.close();
                    spool.close();
                });
    }

    /** Requests may lie in files only while they leave the store its reserve. */
    private boolean hasRoomToSpool() {
        Space space = engine.space();
        return space == null || space.freeBytes() > 2 * space.reserveBytes();
    }

    /** Who an attempt calls, or null if it stays on this machine. */
    private @Nullable String endpointOf(Attempt attempt, Destination destination) {
        Lane lane = attempt.route().lane();
        if (lane == Lane.PROCESSING) {
            Processing.Transformation transformation = destination.processing().transformation();
            return transformation == null ? null : transformation.functionArn();
        }
        String own = lane == Lane.DESTINATION ? destination.target().host() : null;
        return own != null || s3Endpoint == null ? own : s3Endpoint.getRawAuthority();
    }

    private CompletableFuture<AttemptOutcome> run(Sink sink, Job job) {
        Failure givenUp = job.attempt().givenUp();
        try {
            if (givenUp == null) {
                return writesLocally(job) ? ifThereIsRoom(job, () -> sink.deliver(job)) : sink.deliver(job);
            }
            warn(job.attempt(), "retries have run out (" + givenUp.code() + "); records go to the error output");
            // Redshift alone gives up by writing objects.
            return writesLocally(job) && sink instanceof RedshiftSink
                    ? ifThereIsRoom(job, () -> sink.giveUp(job, givenUp))
                    : sink.giveUp(job, givenUp);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean writesLocally(Job job) {
        Lane lane = job.attempt().route().lane();
        Target target = job.destination().target();
        return s3Endpoint == null
                && lane != Lane.PROCESSING
                && (lane != Lane.DESTINATION || target instanceof Target.S3 || target instanceof Target.Redshift);
    }

    private interface LocalWrite {
        CompletableFuture<AttemptOutcome> run() throws IOException;
    }

    private CompletableFuture<AttemptOutcome> ifThereIsRoom(Job job, LocalWrite write) throws IOException {
        Space space = engine.space();
        if (space == null || !storesOnDisk) {
            return write.run();
        }
        long bytes = job.batch().bytes();
        if (!localSpace.tryTake(bytes, space.reserveBytes())) {
            return completedFuture(new AttemptOutcome.Failed(LocalSpace.SHORT, RetryLimit.FOR_EVER));
        }
        try {
            // A local object is written by the time that this returns.
            return write.run();
        } finally {
            localSpace.release(bytes);
        }
    }

    private Sink sinkOf(Job job) {
        Lane lane = job.attempt().route().lane();
        Target target = job.destination().target();
        return switch (lane) {
            case PROCESSING -> new ProcessingSink(outbound);
            case BACKUP, ERRORS -> new ObjectSink(objects);
            case DESTINATION ->
                target.match(
                        s3 -> s3.conversion() == null ? new ObjectSink(objects) : converting,
                        http -> new HttpEndpointSink(http, outbound),
                        splunk -> new SplunkSink(splunk, outbound),
                        search -> new SearchSink(search, outbound),
                        redshift -> new RedshiftSink(
                                redshift,
                                objects,
                                outbound.allowed(),
                                task -> databaseLanes.execute(laneOf(job, redshift), task)));
        };
    }

    /** A cluster that hangs then holds only a few of the threads. */
    private static String laneOf(Job job, Target.Redshift redshift) {
        return redshift.host() + " " + job.attempt().definition().id() % COPIES_PER_CLUSTER;
    }

    /** The records are not to blame, so they stay where they are. */
    private AttemptOutcome ownFault(Attempt attempt, Throwable failure) {
        Throwable cause = Failures.causeOf(failure);
        if (cause instanceof Job.SupersededException || workers.isClosed()) {
            return new AttemptOutcome.Failed(SUPERSEDED, RetryLimit.FOR_EVER);
        }
        if (!(cause instanceof UncheckedIOException) && isWorthLogging(attempt)) {
            LOG.log(Level.ERROR, "A delivery failed inside Khlong", cause);
        }
        return new AttemptOutcome.Failed(new Failure("InternalError", String.valueOf(cause)), RetryLimit.FOR_EVER);
    }

    private void log(Attempt attempt, AttemptOutcome outcome, UnaryOperator<String> masked) {
        if (outcome instanceof AttemptOutcome.Failed failed
                && !failed.failure().equals(SUPERSEDED)
                && !workers.isClosed()
                && isWorthLogging(attempt)) {
            warn(
                    attempt,
                    "attempt " + (attempt.failedAttempts() + 1) + " failed with "
                            + failed.failure().code() + ": "
                            + masked.apply(failed.failure().message()));
        }
    }

    private void logErrorOutput(Job job, AttemptOutcome outcome) {
        Attempt attempt = job.attempt();
        List<Routed> errors = outcome.routed().stream()
                .filter(each -> each.route().lane() == Lane.ERRORS)
                .toList();
        if (!errors.isEmpty()
                && attempt.givenUp() == null
                && errorOutputLog.isNews(attempt.stream().toString(), engine.now())) {
            Failure first = ErrorLine.failureIn(errors.get(0).record());
            // A processor's reason is left out, since it may quote transformed data that the masking would not
            // recognise.
            String reason =
                    attempt.route().lane() == Lane.DESTINATION ? ": " + withoutRecords(first.message(), job) : "";
            warn(attempt, errors.size() + " records go to the error output, the first with " + first.code() + reason);
        }
    }

    /** It reads as many records as a request can have held. */
    private static String withoutRecords(String reason, Job job) {
        Quotations quotations = new Quotations(reason);
        long bytes = 0;
        for (Iterator<Job.Entry> entries = job.entries(); entries.hasNext() && bytes <= Job.MAX_SLICE_BYTES; ) {
            BufferedRecord record = entries.next().record();
            quotations.hiding(record.data());
            bytes += record.heapBytes();
        }
        return quotations.rest();
    }

    private CompletableFuture<Done> report(Attempt attempt, AttemptOutcome outcome, List<DeliveredObject> stored) {
        return DriverReports.submit(
                engine,
                attempt.stream(),
                new Report(attempt.route(), attempt.ticket(), outcome, stored),
                workers::isClosed);
    }

    /** The first, second, fourth, eighth attempt and so on. */
    private static boolean isWorthLogging(Attempt attempt) {
        return Integer.bitCount(attempt.failedAttempts() + 1) == 1;
    }

    private static void warn(Attempt attempt, String text) {
        String lane = attempt.route().lane().name().toLowerCase(Locale.ROOT);
        LOG.log(Level.WARNING, DeliveryStreams.arn(attempt.stream()) + " (" + lane + "): " + LogText.escape(text));
    }

    @Override
    public void close() {
        databaseThreads.abandon();
        workers.close();
        ownBuckets.close();
    }
}
