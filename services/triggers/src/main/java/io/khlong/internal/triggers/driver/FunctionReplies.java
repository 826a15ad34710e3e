package io.khlong.internal.triggers.driver;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.outbound.Lambda;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.event.ItemIds;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what a function or URL answered to a batch. */
final class FunctionReplies {
    /** Lambda's other errors mean that the function was not run. An emulator answers 500 or 502 when it has crashed. */
    private static final Set<Integer> STATUSES_OF_A_RUN = Set.of(413, 500, 502);

    private static final int TOO_MANY_REQUESTS = 429;

    private FunctionReplies() {}

    static BatchResult ofFailure(Throwable failure, boolean written, ItemIds sent) {
        CallFailedException cause = CallFailedException.from(failure);
        BatchResult.Kind late = written ? BatchResult.Kind.TIMED_OUT : BatchResult.Kind.NOT_READ;
        BatchResult.Kind broken = written ? BatchResult.Kind.DISCONNECTED : BatchResult.Kind.NOT_INVOKED;
        return BatchResult.of(
                cause.isTimeout() ? late : broken,
                "The call failed: " + Excerpt.of(cause.getMessage()),
                0,
                sent.indexes());
    }

    static BatchResult of(HttpReply reply, TriggerSettings settings, ItemIds sent) {
        BatchResult result = judge(reply, settings, sent);
        // A web server's error page can repeat its URL, which is a secret.
        return result.kind() != BatchResult.Kind.ANSWERED && settings.callsFunction()
                ? result.withAnswer(Excerpt.of(reply.text()))
                : result;
    }

    private static BatchResult judge(HttpReply reply, TriggerSettings settings, ItemIds sent) {
        int status = reply.status();
        if (!reply.isSuccess()) {
            boolean ran = settings.callsFunction() ? STATUSES_OF_A_RUN.contains(status) : status != TOO_MANY_REQUESTS;
            String problem = (settings.callsFunction() ? "Lambda" : "The URL") + " answered " + status + ".";
            return BatchResult.of(
                    ran ? BatchResult.Kind.FAILED : BatchResult.Kind.NOT_INVOKED, problem, status, sent.indexes());
        }
        if (Lambda.functionError(reply) != null || (settings.callsFunction() && isEmulatorsError(reply))) {
            return failed("Function call failed.", reply, sent);
        }
        return settings.reportsItemFailures()
                ? withItemFailures(reply, sent)
                : BatchResult.of(BatchResult.Kind.ANSWERED, "", status, List.of());
    }

    /** Lambda's runtime emulator answers an error or a timeout with 200 and no header. Lambda itself names the version that ran. */
    private static boolean isEmulatorsError(HttpReply reply) {
        if (reply.header("X-Amz-Executed-Version") != null || reply.body().length == 0) {
            return false;
        }
        String text = reply.text();
        if (reply.truncated()) {
            return text.startsWith("{\"errorMessage\"") || text.startsWith("{\"errorType\"");
        }
        ObjectNode body = text.contains("\"errorMessage\"") ? JsonDocuments.parseObject(text) : null;
        return text.startsWith("Task timed out after ")
                || (body != null && body.has("errorMessage") && body.has("errorType"));
    }

    /** As on AWS, a reply that lists nothing is a success, and one that cannot be understood fails the whole batch. */
    private static BatchResult withItemFailures(HttpReply reply, ItemIds sent) {
        String text = reply.text().strip();
        ObjectNode body =
                text.isEmpty() || text.equals("null") ? JsonDocuments.newObject() : JsonDocuments.parseObject(text);
        if (body == null || reply.truncated()) {
            return failed("The reply is not a JSON object of up to 6 MB.", reply, sent);
        }
        JsonNode failures = body.path("batchItemFailures");
        if (!failures.isArray() && !failures.isMissingNode() && !failures.isNull()) {
            return failed("The reply's batchItemFailures is not a list.", reply, sent);
        }
        Set<String> ids = failures.valueStream()
                .map(failure -> failure.path("itemIdentifier").stringValue(""))
                .collect(Collectors.toSet());
        List<Integer> retried = ids.isEmpty() ? List.of() : sent.toRetry(ids);
        if (retried == null) {
            return failed("The reply has an itemIdentifier that is missing or is not of the batch.", reply, sent);
        }
        String problem = ids.isEmpty()
                ? ""
                : "The function reported " + ids.size() + " of " + sent.ids().size() + " records as failed.";
        return BatchResult.of(BatchResult.Kind.ANSWERED, problem, reply.status(), retried);
    }

    private static BatchResult failed(String problem, HttpReply reply, ItemIds sent) {
        return BatchResult.of(BatchResult.Kind.FAILED, problem, reply.status(), sent.indexes());
    }
}
