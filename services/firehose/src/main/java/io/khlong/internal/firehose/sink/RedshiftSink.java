package io.khlong.internal.firehose.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.firehose.job.Job;
import io.khlong.internal.firehose.job.Sink;
import io.khlong.internal.firehose.model.CopyCommand;
import io.khlong.internal.firehose.s3.ObjectKeys;
import io.khlong.internal.firehose.s3.ObjectSink;
import io.khlong.internal.firehose.s3.ObjectStore;
import io.khlong.internal.firehose.s3.ObjectWriter;
import io.khlong.internal.firehose.settings.Bucket;
import io.khlong.internal.firehose.settings.Compression;
import io.khlong.internal.firehose.settings.Prefix;
import io.khlong.internal.firehose.settings.Target;
import io.khlong.internal.firehose.stream.AttemptOutcome;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.Routed;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.outbound.AllowList;
import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.GuardedSockets;
import io.khlong.internal.outbound.retry.RetryLimit;
import io.khlong.internal.wire.text.Excerpt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stages a batch in S3, writes a manifest that lists it, and has Redshift copy it. JDBC can only block, so it has
 * threads of its own.
 */
public record RedshiftSink(Target.Redshift target, ObjectWriter objects, AllowList allowed, Executor databaseThreads)
        implements Sink {
    private static final int CONNECT_SECONDS = 30;
    private static final int COPY_SECONDS = 3_600;

    @Override
    public long heapBytes(Job job) {
        return new ObjectSink(objects).heapBytes(job);
    }

    @Override
    public CompletableFuture<AttemptOutcome> deliver(Job job) throws IOException {
        Bucket bucket = job.destination().s3();
        ObjectStore.Name manifest = new ObjectKeys(job.attempt(), bucket).manifest(bucket.prefix(), "manifests/");
        return stage(job, manifest)
                .handleAsync(
                        (staged, failure) -> failure == null
                                ? copy(job, manifest)
                                : ObjectStore.StoreFailedException.outcomeOf(failure, RetryLimit.FOR_EVER),
                        databaseThreads);
    }

    /** The records stay in S3, and a manifest under {@code errors/} lets them be copied by hand. */
    @Override
    public CompletableFuture<AttemptOutcome> giveUp(Job job, Failure failure) throws IOException {
        Bucket bucket = job.destination().s3();
        Prefix prefix = bucket.errorPrefix().isEmpty() ? bucket.prefix() : bucket.errorPrefix();
        ObjectStore.Name manifest =
                new ObjectKeys(job.attempt(), bucket).manifest(prefix, target.errorType() + "/manifests/");
        return ObjectSink.settle(job, stage(job, manifest), RetryLimit.FOR_EVER);
    }

    private CompletableFuture<Void> stage(Job job, ObjectStore.Name manifest) throws IOException {
        Bucket bucket = job.destination().s3();
        ObjectStore.Name data = new ObjectKeys(job.attempt(), bucket).data(bucket.compression().extension);
        ObjectNode list = JsonDocuments.newObject();
        list.putArray("entries").addObject().put("url", urlOf(data)).put("mandatory", true);
        return new ObjectSink(objects)
                .write(job, data, bucket.compression())
                .thenComposeAsync(
                        stored -> {
                            job.stored(stored, job.attempt().givenUp());
                            try {
                                return objects.write(
                                        manifest,
                                        Compression.UNCOMPRESSED,
                                        out -> out.write(
                                                JsonDocuments.write(list).getBytes(UTF_8)));
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        },
                        job.workers())
                .thenAccept(listed -> {});
    }

    private AttemptOutcome copy(Job job, ObjectStore.Name manifest) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(command(manifest));
            return new AttemptOutcome.Settled(job.batch().end());
        } catch (SQLException e) {
            String state = requireNonNullElse(e.getSQLState(), "");
            String code = state.startsWith("08")
                    ? "Redshift.ConnectionFailed"
                    : state.startsWith("28")
                            ? "Redshift.AuthenticationFailed"
                            : state.equals("42P01") ? "Redshift.TableNotFound" : "Redshift.CopyFailed";
            CallFailedException cause = CallFailedException.from(e);
            String reason = cause.isWorthRetrying() ? String.valueOf(e.getMessage()) : cause.getMessage();
            return new AttemptOutcome.Failed(
                    new Failure(code, Excerpt.of(reason)), job.destination().retry());
        }
    }

    private Connection connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("user", target.user());
        settings.setProperty("password", target.password());
        settings.setProperty("sslmode", target.sslMode());
        if (target.sslMode().startsWith("verify-")) {
            // The driver would otherwise look for a file of libpq's, and not in Java's trust store.
            settings.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        settings.setProperty("preferQueryMode", "simple");
        settings.setProperty("connectTimeout", String.valueOf(CONNECT_SECONDS));
        settings.setProperty("loginTimeout", String.valueOf(CONNECT_SECONDS));
        settings.setProperty("socketTimeout", String.valueOf(COPY_SECONDS));
        settings.setProperty("maxResultBuffer", "1M");
        settings.setProperty("socketFactory", GuardedSockets.class.getName());
        settings.setProperty("socketFactoryArg", allowed.toString());
        settings.setProperty("tcpKeepAlive", "true");
        return DriverManager.getConnection(target.jdbcUrl(), settings);
    }

    /** The table, columns and options are SQL that the destination's owner wrote, as they are on AWS. */
    private String command(ObjectStore.Name manifest) {
        CopyCommand copy = target.copy();
        String columns = requireNonNullElse(copy.dataTableColumns(), "");
        String options = requireNonNullElse(copy.copyOptions(), "").strip().replaceFirst(";$", "");
        return "COPY " + copy.dataTableName() + (columns.isBlank() ? "" : " (" + columns + ")")
                + " FROM " + literal(urlOf(manifest))
                + " CREDENTIALS " + literal("aws_iam_role=" + target.roleArn())
                + " MANIFEST" + (options.isEmpty() ? "" : " " + options) + ";";
    }

    /** Redshift reads a backslash in a literal as an escape. */
    private static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private static String urlOf(ObjectStore.Name name) {
        return "s3://" + name.bucket() + "/" + name.key();
    }

    @Override
    public Routed failed(Job job, Job.Entry entry, Failure failure) {
        return new ObjectSink(objects).failed(job, entry, failure);
    }
}
