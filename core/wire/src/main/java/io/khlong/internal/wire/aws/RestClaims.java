package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.http.Exchange;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.List;
import java.util.regex.Pattern;

/** Tells S3's requests from the other services', by their heads alone. */
public record RestClaims(VirtualHosts hosts, List<AwsService> services) {
    public enum Claim {
        NONE,
        /** It is unsigned, and S3's if its path is nothing else's. */
        BY_DEFAULT,
        BY_SIGNATURE,
        BY_HOST
    }

    private static final Pattern POSTED =
            Pattern.compile("(?:^|&)(?:uploads|uploadId|delete|restore|select)(?:[=&]|$)");
    private static final Pattern PRESIGNED =
            Pattern.compile("(?i)(?:/|%2F|%252F)s3(?:/|%2F|%252F)aws4_request|(?:^|&)AWSAccessKeyId=");

    public Claim claim(Exchange head) {
        if (head.header(AwsRouter.TARGET) != null) {
            return Claim.NONE;
        }
        if (isS3Control(head)) {
            return Claim.BY_SIGNATURE;
        }
        String query = head.query();
        // A script may sign a Query call for a service of any name.
        boolean postsForm = head.method().equals("POST") && !isBrowserUpload(head);
        if (query.isEmpty() ? postsForm : AwsRouter.ACTION.matcher(query).find()) {
            return Claim.NONE;
        }
        String host = head.header(HttpHeaderNames.HOST);
        if (hosts.certainBucketIn(host) != null) {
            return Claim.BY_HOST;
        }
        String authorization = head.header(HttpHeaderNames.AUTHORIZATION);
        if (authorization == null
                ? PRESIGNED.matcher(query).find()
                : authorization.contains("/s3/aws4_request") || authorization.startsWith("AWS ")) {
            return hosts.bucketIn(host) == null ? Claim.BY_SIGNATURE : Claim.BY_HOST;
        }
        String path = head.path();
        boolean others = authorization != null
                || query.contains("aws4_request")
                || path.length() <= 1
                || (postsForm && !POSTED.matcher(query).find())
                || services.stream().anyMatch(service -> service.ownsPath(path));
        return others ? Claim.NONE : Claim.BY_DEFAULT;
    }

    public static boolean isFromPage(Exchange head) {
        return head.path().equals(Authenticator.PAGE_PATH_OF_S3);
    }

    static boolean isS3Control(Exchange head) {
        return head.path().startsWith("/v20180820/") && head.header("x-amz-account-id") != null;
    }

    static boolean isBrowserUpload(Exchange head) {
        String type = head.header(HttpHeaderNames.CONTENT_TYPE);
        return type != null && type.startsWith("multipart/form-data");
    }
}
