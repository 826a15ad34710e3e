package io.khlong.internal.sns.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.sns.delivery.Delivery;
import io.khlong.internal.sns.message.Notice;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** The request that an HTTP or HTTPS subscriber gets. */
final class Webhooks {
    private static final int MAX_REPLY_BYTES = 8 * 1024;

    private Webhooks() {}

    static HttpCall request(Delivery delivery) {
        Notice notice = delivery.notice();
        URI url = URI.create(delivery.route().endpoint());
        Map<String, String> headers = new HashMap<>();
        headers.put("x-amz-sns-message-type", notice.type().wireName());
        headers.put("x-amz-sns-message-id", notice.id().toString());
        headers.put("x-amz-sns-topic-arn", notice.topic().toString());
        if (notice.type() != Notice.Type.SUBSCRIPTION_CONFIRMATION) {
            headers.put("x-amz-sns-subscription-arn", delivery.subscriptionArn());
        }
        if (delivery.isRaw()) {
            headers.put("x-amz-sns-rawdelivery", "true");
        }
        if (notice.content().traceHeader() != null) {
            headers.put("X-Amzn-Trace-Id", notice.content().traceHeader());
        }
        headers.put("Content-Type", delivery.route().terms().contentType());
        headers.put("User-Agent", "Amazon Simple Notification Service Agent");
        return withCredentials(HttpCall.of("POST", url, delivery.body()).withHeaders(headers))
                .withMaxReplyBytes(MAX_REPLY_BYTES);
    }

    /** Sends any credentials in the call's URL as Basic authentication. */
    private static HttpCall withCredentials(HttpCall call) {
        String authority = call.url().getRawAuthority();
        int at = authority.lastIndexOf('@');
        if (at < 0) {
            return call;
        }
        String credentials = URLDecoder.decode(authority.substring(0, at).replace("+", "%2B"), UTF_8);
        return call.withHeader(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
}
