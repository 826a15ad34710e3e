package io.khlong.internal.firehose.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.firehose.s3.ObjectStore.Name;
import io.khlong.internal.firehose.s3.ObjectStore.StoreFailedException;
import io.khlong.internal.outbound.AwsHosts;
import io.khlong.internal.outbound.CallBody;
import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.text.Excerpt;
import io.netty.util.NetUtil;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Makes one call about an object to an S3-compatible service, in whichever region the bucket turns out to be. */
public final class S3Client {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);
    private static final Pattern HOST_LABEL = Pattern.compile("[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?");

    /** Of the buckets that are not where they were first looked for. Forgetting one costs a call. */
    private static final int MAX_KNOWN_REGIONS = 10_000;

    private final URI endpoint;
    private final boolean virtualHosted;
    private final Outbound outbound;
    private final Executor workers;
    private final Map<String, String> regionsByBucket = new ConcurrentHashMap<>();

    public S3Client(URI endpoint, boolean virtualHosted, Outbound outbound, Executor workers) {
        this.endpoint = endpoint;
        // No name can be put in front of an address.
        this.virtualHosted =
                virtualHosted && NetUtil.createByteArrayFromIpAddressString(String.valueOf(endpoint.getHost())) == null;
        this.outbound = outbound;
        this.workers = workers;
    }

    /** Fails with a {@link StoreFailedException} unless the call succeeds. It reads the body, so it is for a worker. */
    CompletableFuture<HttpReply> call(
            String method, Name name, String query, Map<String, String> headers, CallBody body) {
        Map<String, String> all = new HashMap<>(headers);
        if (method.equals("PUT")) {
            // A bucket with Object Lock takes nothing without a checksum, and every S3 server knows this kind.
            all.put("Content-MD5", md5Of(body));
        }
        Function<String, CompletableFuture<HttpReply>> sendTo = region -> outbound.sendSigned(
                HttpCall.of(method, URI.create(urlOf(name, region) + query), body)
                        .withHeaders(all)
                        .withTimeout(TIMEOUT),
                "s3",
                region);
        String tried = regionsByBucket.getOrDefault(
                name.bucket(),
                requireNonNullElse(AwsHosts.regionOf(endpoint), name.stream().region()));
        return sendTo.apply(tried)
                .thenComposeAsync(
                        reply -> {
                            String actual = reply.isSuccess() ? null : regionIn(reply);
                            if (actual == null || actual.equals(tried)) {
                                return completedFuture(reply);
                            }
                            if (regionsByBucket.size() >= MAX_KNOWN_REGIONS) {
                                regionsByBucket.clear();
                            }
                            regionsByBucket.put(name.bucket(), actual);
                            return sendTo.apply(actual);
                        },
                        workers)
                .handle((reply, failure) -> {
                    if (failure != null) {
                        throw new StoreFailedException(
                                "S3.ConnectionFailed",
                                name,
                                CallFailedException.from(failure).getMessage());
                    }
                    return requireSuccess(name, reply);
                });
    }

    /** As in AWS's SDKs, a bucket whose name cannot be one label of a host name stays in the path. */
    private String urlOf(Name name, String region) {
        String server = AwsHosts.inRegion(endpoint, region).toString().replaceFirst("/+$", "");
        String bucket = virtualHosted && HOST_LABEL.matcher(name.bucket()).matches()
                ? server.replaceFirst("://", "://" + name.bucket() + ".")
                : server + "/" + name.bucket();
        return bucket + "/" + UrlPath.encode(name.key());
    }

    /** The region alone is believed, and not the host of a redirect, so a reply cannot send objects elsewhere. */
    private static @Nullable String regionIn(HttpReply reply) {
        String header = reply.header("x-amz-bucket-region");
        String named = header != null ? header : element(reply, "Region");
        String host = named != null ? null : element(reply, "Endpoint");
        String region = host != null && host.matches("[\\w.-]+")
                ? AwsHosts.regionOf(URI.create("https://" + host.replaceFirst("^.+\\.(s3[.-])", "$1")))
                : named;
        return region != null && Caller.isRegionName(region) ? region : null;
    }

    static HttpReply requireSuccess(Name name, HttpReply reply) {
        // Completing an upload can fail after its status has been sent.
        boolean failed = reply.text().contains("<Error");
        String code = failed ? element(reply, "Code") : null;
        if (code != null && code.matches("[\\w.]+")) {
            String message = element(reply, "Message");
            throw new StoreFailedException(
                    "S3." + code,
                    name,
                    "the service answered " + code + (message == null ? "" : ": " + Excerpt.of(message)));
        }
        if (failed || !reply.isSuccess()) {
            throw new StoreFailedException(
                    "S3.InternalError",
                    name,
                    ("the service answered " + reply.status() + " " + Excerpt.of(reply.text())).strip());
        }
        return reply;
    }

    /** The text of the first XML element of this name, if it has any. */
    static @Nullable String element(HttpReply reply, String name) {
        XMLInputFactory xml = XMLInputFactory.newDefaultFactory();
        xml.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try {
            // S3 keeps a slow call alive with white space, which may not stand before the declaration.
            XMLStreamReader in = xml.createXMLStreamReader(
                    new ByteArrayInputStream(reply.text().strip().getBytes(UTF_8)));
            while (in.hasNext()) {
                if (in.next() == XMLStreamConstants.START_ELEMENT
                        && in.getLocalName().equals(name)) {
                    String text = in.getElementText();
                    return text.isEmpty() ? null : text;
                }
            }
            return null;
        } catch (XMLStreamException notXml) {
            return null;
        }
    }

    private static String md5Of(CallBody body) {
        try (DigestInputStream in = new DigestInputStream(body.open(), MessageDigest.getInstance("MD5"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return Base64.getEncoder().encodeToString(in.getMessageDigest().digest());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java runtime has no MD5", e);
        }
    }
}
