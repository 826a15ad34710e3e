package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.rest.RestCall;
import org.jspecify.annotations.Nullable;

/** Decides who a call is from, before its input is read. */
public interface Authenticator {
    /** Where a page of the server's own sends AWS calls, with the browser's credentials in place of a signature. */
    String PAGE_PATH = "/_khlong/aws";

    /** The same for S3's calls. They name their {@code bucket} and {@code key} in the query, since a browser would resolve a key's dot segments in a path. */
    String PAGE_PATH_OF_S3 = PAGE_PATH + "/s3";

    /** Takes every request at its word. */
    Authenticator TRUSTING = (exchange, service, operation, parameters) -> Caller.claimedBy(exchange, parameters);

    /**
     * Throws an {@link AwsException} to refuse the call.
     *
     * @param parameters those of the URL, and of a Query request's form
     */
    Caller identify(Exchange exchange, AwsService service, String operation, @Nullable Parameters parameters);

    /** The same for S3's protocol, whose body has not been read yet. */
    default Caller identify(RestCall call) {
        Parameters parameters = new Parameters();
        String credential = call.parameter("X-Amz-Credential");
        if (credential != null) {
            parameters.put("X-Amz-Credential", credential);
        }
        return Caller.claimedBy(call.exchange(), parameters);
    }
}
