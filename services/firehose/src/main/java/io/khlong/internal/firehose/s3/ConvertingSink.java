package io.khlong.internal.firehose.s3;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.firehose.conversion.Converters;
import io.khlong.internal.firehose.conversion.TableCatalog;
import io.khlong.internal.firehose.job.Job;
import io.khlong.internal.firehose.job.Sink;
import io.khlong.internal.firehose.settings.Bucket;
import io.khlong.internal.firehose.settings.Compression;
import io.khlong.internal.firehose.settings.Conversion;
import io.khlong.internal.firehose.settings.Target;
import io.khlong.internal.firehose.stream.AttemptOutcome;
import io.khlong.internal.firehose.stream.BufferedRecord;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.firehose.stream.ErrorLine;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.FirehoseError;
import io.khlong.internal.firehose.stream.Routed;
import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.retry.RetryLimit;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes a batch as one Parquet or ORC object, and the records that do not fit the table as an object of errors. */
public record ConvertingSink(ObjectWriter objects, TableCatalog catalog) implements Sink {
    /** Fails with a rejection unless the conversion could run now. */
    public CompletableFuture<Void> check(Address stream, Conversion conversion, Executor workers) {
        return prepare(stream, conversion, workers).handle((converter, failure) -> {
            if (failure != null) {
                throw FirehoseError.invalid(explain(conversion, failure));
            }
            return null;
        });
    }

    @Override
    public long heapBytes(Job job) {
        // Memory for the conversion is reserved later, once the table's schema has been fetched.
        return 0;
    }

    @Override
    public boolean mayQuoteRecords() {
        return false;
    }

    /** The rows that the file's writer keeps back, and a page of records with one of them parsed. */
    private static long bytesToConvert(Job job) {
        return 2 * ObjectWriter.HEAP_BYTES
                + 2 * job.heapBytesOf(Integer.MAX_VALUE, Converters.MAX_BUFFERED_BYTES)
                + 8 * job.heapBytesOf(Integer.MAX_VALUE, Job.MAX_PAGE_BYTES);
    }

    @Override
    public CompletableFuture<AttemptOutcome> deliver(Job job) {
        Conversion conversion = requireNonNull(((Target.S3) job.destination().target()).conversion());
        // The table is looked up for each batch, so that a new column takes effect. Without it, the batch waits.
        CompletableFuture<Converters.Converter> prepared = prepare(job.attempt().stream(), conversion, job.workers());
        return prepared.thenCompose(converter -> job.memory().hold(bytesToConvert(job)))
                .handle((held, failure) -> failure)
                .thenComposeAsync(
                        failure -> {
                            if (failure != null) {
                                Failure noSchema =
                                        new Failure("DataFormatConversion.InvalidSchema", explain(conversion, failure));
                                return completedFuture(new AttemptOutcome.Failed(noSchema, RetryLimit.FOR_EVER));
                            }
                            return ObjectSink.settle(
                                    job,
                                    convert(job, conversion, prepared.join()),
                                    job.destination().retry());
                        },
                        job.workers());
    }

    private CompletableFuture<Converters.Converter> prepare(Address stream, Conversion conversion, Executor workers) {
        return catalog.find(
                        conversion.table(), conversion.table().within(stream).region())
                .thenApplyAsync(
                        table -> Converters.find()
                                .orElseThrow(() -> new IllegalStateException(
                                        "Parquet and ORC are not part of the embedded Khlong; run the server for them"))
                                .prepare(conversion, table),
                        workers);
    }

    private static String explain(Conversion conversion, Throwable failure) {
        return "DataFormatConversionConfiguration cannot use the table "
                + conversion.table().qualifiedName() + ": "
                + CallFailedException.from(failure).getMessage();
    }

    private CompletableFuture<Void> convert(Job job, Conversion conversion, Converters.Converter converter) {
        Bucket bucket = job.destination().s3();
        ObjectKeys keys = new ObjectKeys(job.attempt(), bucket);
        Staged rows = new Staged(keys.data(converter.extension()));
        Staged errors = new Staged(keys.errors(Conversion.ERROR_TYPE));
        CompletableFuture<Void> stored;
        try {
            try (OutputStream file = rows.open();
                    Converters.Output output = converter.create(file);
                    OutputStream errorOutput = errors.open()) {
                job.forEach(entry -> {
                    Failure failure = output.write(entry.record().data());
                    if (failure == null) {
                        rows.records++;
                    } else {
                        errors.records++;
                        errors.cause = requireNonNullElse(errors.cause, failure);
                        errorOutput.write(ErrorLine.encode(describe(job, conversion, entry.record(), failure)));
                    }
                });
            }
            job.memory().release();
            stored = rows.store(job).thenComposeAsync(done -> errors.store(job), job.workers());
        } catch (IOException e) {
            stored = CompletableFuture.failedFuture(new UncheckedIOException(e));
        } catch (RuntimeException | Error e) {
            stored = CompletableFuture.failedFuture(e);
        }
        return stored.whenComplete((done, failure) -> {
            rows.discard();
            errors.discard();
        });
    }

    /** An object that is stored only if a record went into it. */
    private final class Staged {
        final ObjectStore.Name name;
        long records;

        @Nullable
        Failure cause;

        private @Nullable StagedObject object;

        Staged(ObjectStore.Name name) {
            this.name = name;
        }

        OutputStream open() throws IOException {
            object = objects.begin(name);
            return object.open(Compression.UNCOMPRESSED);
        }

        CompletableFuture<Void> store(Job job) {
            return records > 0
                    ? requireNonNull(object)
                            .store(Compression.UNCOMPRESSED)
                            .thenAccept(location -> job.stored(new DeliveredObject(location, records, cause)))
                    : completedFuture(null);
        }

        void discard() {
            if (object != null) {
                object.discard();
            }
        }
    }

    private static ObjectNode describe(Job job, Conversion conversion, BufferedRecord record, Failure failure) {
        ObjectNode error = job.describe(record, failure);
        error.set("lastErrorCode", error.remove("errorCode"));
        error.set("lastErrorMessage", error.remove("errorMessage"));
        BufferedRecord.Origin origin = record.origin();
        error.put("sequenceNumber", origin == null ? null : origin.sequenceNumber());
        error.put("subSequenceNumber", origin == null ? null : origin.subsequenceNumber());
        Conversion.Table table = conversion.table().within(job.attempt().stream());
        error.putObject("dataCatalogTable")
                .put("catalogId", table.catalogId())
                .put("databaseName", table.database())
                .put("tableName", table.name())
                .put("region", table.region())
                .put("versionId", table.version());
        return error;
    }

    @Override
    public Routed failed(Job job, Job.Entry entry, Failure failure) {
        return new ObjectSink(objects).failed(job, entry, failure);
    }
}
