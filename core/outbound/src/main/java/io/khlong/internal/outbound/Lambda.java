package io.khlong.internal.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls functions through Lambda's Invoke API, wherever they were configured to be. */
public final class Lambda {
    private static final Pattern FUNCTION_ARN = Pattern.compile(
            "(?<function>arn:[a-z-]+:lambda:(?<region>[a-z0-9-]+):(?<account>\\d{12}):function:(?<name>[\\w.-]+))(?::(?<qualifier>[\\w$.-]+))?");
    private static final String FUNCTIONS = "/2015-03-31/functions/";
    private static final String INVOCATIONS = "/invocations";

    /** Lambda's own limit on a reply is 6 MiB. */
    public static final int MAX_REPLY_BYTES = 6 * 1024 * 1024 + 1024;

    private final OutboundOptions options;
    private final Outbound outbound;

    Lambda(OutboundOptions options, Outbound outbound) {
        this.options = options;
        this.outbound = outbound;
    }

    public static boolean isFunctionArn(String text) {
        return FUNCTION_ARN.matcher(text).matches();
    }

    /** Whether the settings say where this function is. */
    public boolean canReach(String functionArn) {
        Matcher arn = FUNCTION_ARN.matcher(functionArn);
        return arn.matches() && serverOf(arn) != null;
    }

    /** Whether the function has a URL of its own, as one in a runtime emulator does. */
    public boolean hasOwnUrl(String functionArn) {
        Matcher arn = FUNCTION_ARN.matcher(functionArn);
        return arn.matches() && options.lambdaFunctions().containsKey(arn.group("name"));
    }

    /** Hands over an event, of type {@code Event}. Lambda answers 202; an emulator may run it first and answer 200. */
    public CompletableFuture<HttpReply> sendEvent(
            String callerAccount, String functionArn, byte[] payload, Duration timeout) {
        return invoke(callerAccount, functionArn, "Event", CallBody.of(payload), timeout, 4096, CallMemory.FIXED);
    }

    /** Runs the function, as {@code RequestResponse}. A 200 may still carry a {@link #functionError}. */
    public CompletableFuture<HttpReply> call(
            String callerAccount, String functionArn, CallBody payload, Duration timeout, CallMemory memory) {
        return call(callerAccount, functionArn, payload, timeout, MAX_REPLY_BYTES, memory);
    }

    /** The same for a caller that needs only the start of the reply. */
    public CompletableFuture<HttpReply> call(
            String callerAccount,
            String functionArn,
            CallBody payload,
            Duration timeout,
            int maxReplyBytes,
            CallMemory memory) {
        return invoke(callerAccount, functionArn, "RequestResponse", payload, timeout, maxReplyBytes, memory);
    }

    /** The kind of error that the function raised, if it did; the reply's body then describes it. */
    public static @Nullable String functionError(HttpReply reply) {
        return reply.header("X-Amz-Function-Error");
    }

    private CompletableFuture<HttpReply> invoke(
            String callerAccount,
            String functionArn,
            String type,
            CallBody payload,
            Duration timeout,
            int maxReplyBytes,
            CallMemory memory) {
        Matcher arn = FUNCTION_ARN.matcher(functionArn);
        if (!arn.matches()) {
            return CompletableFuture.failedFuture(
                    new CallFailedException(functionArn + " is not the ARN of a Lambda function", false));
        }
        URI server = serverOf(arn);
        if (server == null) {
            // Worth retrying: the server may yet be restarted with the setting.
            return CompletableFuture.failedFuture(new CallFailedException(
                    "Neither --lambda-endpoint nor --lambda-function says where " + arn.group("name") + " is", true));
        }
        HttpCall call = new HttpCall(
                "POST",
                url(server, arn, callerAccount),
                Map.of("X-Amz-Invocation-Type", type, "Content-Type", "application/json"),
                payload,
                timeout,
                maxReplyBytes,
                memory);
        return outbound.sendSigned(call, "lambda", arn.group("region"));
    }

    private @Nullable URI serverOf(Matcher arn) {
        return options.lambdaFunctions().getOrDefault(arn.group("name"), options.lambdaEndpoint());
    }

    private static URI url(URI server, Matcher arn, String callerAccount) {
        if (server.getRawPath().endsWith(INVOCATIONS)) {
            return server;
        }
        // Emulators know a function by its name. To Lambda a name means the function in the signing key's account.
        boolean byArn =
                AwsHosts.regionOf(server) != null || !arn.group("account").equals(callerAccount);
        URI base = AwsHosts.inRegion(server, arn.group("region"));
        String qualifier = arn.group("qualifier");
        return URI.create(base.toString().replaceFirst("/+$", "")
                + FUNCTIONS
                + URLEncoder.encode(arn.group(byArn ? "function" : "name"), UTF_8)
                + INVOCATIONS
                + (qualifier == null ? "" : "?Qualifier=" + URLEncoder.encode(qualifier, UTF_8)));
    }
}
