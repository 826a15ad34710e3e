package io.khlong.internal.firehose.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.outbound.HttpCall;
import java.net.URI;
import java.util.Base64;

/** Lets a URL carry a user and password, which is how most self-hosted services are protected. */
final class BasicAuthentication {
    private BasicAuthentication() {}

    static boolean isIn(URI url) {
        return url.getRawAuthority().contains("@");
    }

    /** Adds the header, if the call's URL has credentials. */
    static HttpCall apply(HttpCall call) {
        if (!isIn(call.url())) {
            return call;
        }
        String authority = call.url().getAuthority();
        byte[] credentials = authority.substring(0, authority.lastIndexOf('@')).getBytes(UTF_8);
        return call.withHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
}
