package io.khlong.internal.firehose.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.firehose.job.ErrorOutput;
import io.khlong.internal.firehose.job.Job;
import io.khlong.internal.firehose.job.Sink;
import io.khlong.internal.firehose.settings.DestinationKind;
import io.khlong.internal.firehose.settings.Target;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.Outcome;
import io.khlong.internal.firehose.stream.Routed;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.wire.text.Excerpt;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code _bulk} API of OpenSearch and Elasticsearch. Each document succeeds, fails or is retried on its own. */
public record SearchSink(Target.Search target, Outbound outbound) implements Sink {
    private static final int MAX_DOCUMENTS = 5_000;
    private static final int MAX_REPLY_BYTES = 16 << 20;
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    @Override
    public CompletableFuture<Outcome> deliver(Job job) {
        Job.Slice slice = job.slice(MAX_DOCUMENTS, Job.MAX_SLICE_BYTES);
        Tally tally = new Tally(job, slice.end());
        List<Job.Entry> sent = new ArrayList<>();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (Job.Entry entry : slice.entries()) {
            String document = new String(entry.record().data(), UTF_8).strip();
            // A line break would also let a record give the server actions of its own.
            if (document.indexOf('\n') >= 0
                    || !isUtf8(entry.record().data())
                    || JsonDocuments.parseObject(document) == null) {
                tally.refused(
                        entry,
                        new Failure(
                                codePrefix() + "MalformedData",
                                "The record is not one JSON object in UTF-8 on a single line."));
            } else {
                sent.add(entry);
                body.writeBytes((action(job, entry) + "\n" + document + "\n").getBytes(UTF_8));
            }
        }
        if (sent.isEmpty()) {
            return completedFuture(tally.outcome());
        }
        return outbound.send(call(job, body.toByteArray()))
                .handleAsync(
                        (reply, failure) -> {
                            if (failure == null) {
                                tally.read(reply, sent);
                            } else {
                                tally.toRetry = Unanswered.of(codePrefix(), failure);
                            }
                            return tally.outcome();
                        },
                        job.workers());
    }

    /** What has become of a slice's records. */
    private final class Tally {
        private final Job job;
        private final long end;
        private final List<Long> settled = new ArrayList<>();
        private final List<Routed> errors = new ArrayList<>();

        @Nullable
        Failure toRetry;

        Tally(Job job, long end) {
            this.job = job;
            this.end = end;
        }

        void refused(Job.Entry entry, Failure failure) {
            settled.add(entry.sequence());
            errors.add(failed(job, entry, failure));
        }

        void read(HttpReply reply, List<Job.Entry> sent) {
            JsonNode body = requireNonNullElse(JsonDocuments.parseObject(reply.text()), JsonDocuments.newObject());
            if (reply.isSuccess() && !body.path("errors").booleanValue(true)) {
                return;
            }
            JsonNode items = body.path("items");
            if (!reply.isSuccess() || items.size() != sent.size()) {
                toRetry = new Failure(String.valueOf(reply.status()), Excerpt.of(reply.text()));
                return;
            }
            for (int i = 0; i < sent.size(); i++) {
                JsonNode item = items.path(i).valueStream().findFirst().orElse(items.path(i));
                int status = item.path("status").intValue(500);
                if (status < 300) {
                    settled.add(sent.get(i).sequence());
                    continue;
                }
                Failure failure = new Failure(
                        String.valueOf(status), Excerpt.of(item.path("error").toString()));
                if (HttpReply.isWorthRetrying(status)) {
                    toRetry = failure;
                } else {
                    refused(sent.get(i), failure);
                }
            }
        }

        Outcome outcome() {
            return toRetry == null
                    ? new Outcome.Settled(end, errors)
                    : new Outcome.Failed(toRetry, job.destination().retry(), settled, errors);
        }
    }

    private HttpCall call(Job job, byte[] body) {
        HttpCall call = new HttpCall(
                "POST",
                target.bulkUrl(),
                Map.of("Content-Type", "application/x-ndjson"),
                body,
                TIMEOUT,
                MAX_REPLY_BYTES);
        return call.hasCredentialsInUrl()
                ? call.withCredentialsFromUrl()
                : outbound.sign(call, isServerless() ? "aoss" : "es", job.region());
    }

    private String action(Job job, Job.Entry entry) {
        ObjectNode action = JsonDocuments.newObject();
        ObjectNode index = action.putObject("index").put("_index", indexOf(entry));
        if (!target.type().isEmpty()) {
            index.put("_type", target.type());
        }
        if (target.setsIds()) {
            index.put("_id", job.recordId(entry).toString());
        }
        return JsonDocuments.write(action);
    }

    private String indexOf(Job.Entry entry) {
        return target.index() + target.rotation().suffixAt(entry.record().arrivedAt());
    }

    private static boolean isUtf8(byte[] data) {
        return ByteBufUtil.isText(Unpooled.wrappedBuffer(data), UTF_8);
    }

    private boolean isServerless() {
        return target.kind() == DestinationKind.SERVERLESS;
    }

    private String codePrefix() {
        return target.kind() == DestinationKind.ELASTICSEARCH ? "ES." : "OS.";
    }

    @Override
    public Routed failed(Job job, Job.Entry entry, Failure failure) {
        String fieldPrefix = isServerless() ? "os" : "es";
        ObjectNode error = ErrorOutput.describe(job, entry.record(), failure)
                .put(
                        fieldPrefix + "DocumentId",
                        target.setsIds() ? job.recordId(entry).toString() : null)
                .put(fieldPrefix + "IndexName", indexOf(entry));
        if (!isServerless()) {
            error.put("esTypeName", target.type());
        }
        return ErrorOutput.route(target.errorType(), entry.record(), error);
    }
}
