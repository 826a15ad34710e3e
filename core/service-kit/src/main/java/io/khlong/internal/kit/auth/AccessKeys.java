package io.khlong.internal.kit.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.wire.aws.Authenticator;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.RestClaims;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.rest.RestCall;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The server's access keys, and the check that a request comes from the holder of one. Any thread may use it. */
public final class AccessKeys implements Authenticator {
    private static final String BASIC = "Basic ";
    private static final int MAX_VERIFIERS = 1024;

    /** Only a good signature adds a verifier, so a stranger cannot crowd them out. */
    private record KeySet(Map<String, AccessKey> byId, String operator, Map<Credential, SignatureVerifier> verifiers) {
        static KeySet of(List<AccessKey> keys) {
            Map<String, AccessKey> byId = new HashMap<>();
            keys.forEach(key -> byId.put(key.id(), key));
            return new KeySet(byId, keys.get(0).account(), new ConcurrentHashMap<>());
        }
    }

    private volatile KeySet current;

    /** There is at least one key. */
    public AccessKeys(List<AccessKey> keys) {
        current = KeySet.of(keys);
    }

    /** From now on, requests are judged by these. There is at least one. */
    public void replaceWith(List<AccessKey> keys) {
        current = KeySet.of(keys);
    }

    @Override
    public Caller identify(Exchange exchange, AwsService service, String operation, @Nullable Parameters parameters) {
        ServiceModel model = service.model();
        try {
            if (exchange.path().equals(PAGE_PATH) && hasPassword(exchange)) {
                AccessKey key = byPassword(exchange);
                return Caller.ofPage(exchange, key.account(), key.id());
            }
            SignatureFields fields = SignatureFields.of(exchange);
            if (fields == null && ((GuardedService) service).rules().isPublic(operation)) {
                return Caller.ANONYMOUS;
            }
            if (fields == null) {
                throw unsigned();
            }
            Caller caller = bySignature(exchange, fields).caller;
            requireScope(caller, model.signingName());
            return caller;
        } catch (AuthFault.Failure e) {
            throw e.inWordsOf(model);
        }
    }

    @Override
    public Caller identify(RestCall call) {
        try {
            Exchange exchange = call.exchange();
            if (RestClaims.isFromPage(exchange)) {
                if (!hasPassword(exchange)) {
                    throw unsigned();
                }
                AccessKey key = byPassword(exchange);
                return Caller.ofPage(exchange, key.account(), key.id());
            }
            RestSignature signature = new RestSignature(call, System.currentTimeMillis() / 1000);
            Caller caller = verified(signature.fields, signature::verify).caller;
            requireScope(caller, "s3");
            return caller;
        } catch (AuthFault.Failure e) {
            throw e.inWordsOfS3();
        }
    }

    private static void requireScope(Caller caller, String service) {
        if (!caller.signingName().equals(service)) {
            throw AuthFault.MISMATCH.because("Credential should be scoped to correct service: '" + service + "'.");
        }
    }

    /** The key of a request outside the AWS APIs, by HTTP Basic or by a signature for any service. Throws a 401. */
    AccessKey identifyCaller(Exchange exchange) {
        try {
            if (hasPassword(exchange)) {
                return byPassword(exchange);
            }
            SignatureFields fields = SignatureFields.of(exchange);
            if (fields == null) {
                throw AuthFault.UNSIGNED.because(
                        "Give an access key's id and secret as user name and password, or sign the request.");
            }
            return bySignature(exchange, fields).key;
        } catch (AuthFault.Failure e) {
            throw AdminReplies.UNAUTHORIZED.because(String.valueOf(e.getMessage()));
        }
    }

    /** The key that a caller was identified by, which a reload may just have taken away. */
    AccessKey key(String id, String account) {
        AccessKey key = current.byId().get(id);
        if (key == null || !key.account().equals(account)) {
            throw Claim.Denial.ACCESS_DENIED.because("The access key has been removed.");
        }
        return key;
    }

    /** The account that may act on the whole server. */
    String operator() {
        return current.operator();
    }

    public static boolean hasPassword(Exchange exchange) {
        String header = exchange.header(HttpHeaderNames.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, BASIC, 0, BASIC.length());
    }

    private SignatureVerifier bySignature(Exchange exchange, SignatureFields fields) {
        return verified(fields, verifier -> {
            // Clients sign by their own clocks, which a test's jump does not move.
            fields.checkTime(System.currentTimeMillis() / 1000);
            verifier.verify(exchange, fields);
        });
    }

    private SignatureVerifier verified(SignatureFields fields, Consumer<SignatureVerifier> check) {
        KeySet keys = current;
        Map<Credential, SignatureVerifier> verifiers = keys.verifiers();
        SignatureVerifier known = verifiers.get(fields.credential());
        SignatureVerifier verifier = known == null ? new SignatureVerifier(fields.credential(), keys.byId()) : known;
        check.accept(verifier);
        if (known == null) {
            if (verifiers.size() >= MAX_VERIFIERS) {
                verifiers.clear();
            }
            verifiers.put(fields.credential(), verifier);
        }
        return verifier;
    }

    private AccessKey byPassword(Exchange exchange) {
        String encoded =
                requireNonNull(exchange.header(HttpHeaderNames.AUTHORIZATION)).substring(BASIC.length());
        String[] given;
        try {
            given = new String(Base64.getDecoder().decode(encoded.strip()), UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            throw AuthFault.MALFORMED.because("The Basic credentials are not base64.");
        }
        AccessKey known = given.length == 2 ? current.byId().get(given[0]) : null;
        // Digests are compared, so that the time taken shows nothing of the secret, not even its length.
        boolean matches = MessageDigest.isEqual(
                Digests.sha256(given[given.length - 1].getBytes(UTF_8)),
                Digests.sha256((known == null ? "" : known.secret()).getBytes(UTF_8)));
        if (known == null || !matches) {
            throw AuthFault.UNKNOWN_KEY.because("The access key's id or secret is wrong.");
        }
        return known;
    }

    private static AuthFault.Failure unsigned() {
        return AuthFault.UNSIGNED.because("Request is missing Authentication Token");
    }
}
