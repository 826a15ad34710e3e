package io.khlong.internal.server;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.auth.AccessKeys;
import io.khlong.internal.wire.aws.ForeignCalls;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the pages of other sites from using a browser against the server. It goes by what the browser says of the
 * page. For a GET over plain HTTP a browser says nothing, unless the name is a loopback one, so there it goes by {@link HostNames}.
 */
final class OriginGuard {
    private static final AsciiString FETCH_SITE = AsciiString.cached("sec-fetch-site");
    private static final Pattern LOCAL_PAGE =
            Pattern.compile("https?://(?:localhost|127\\.0\\.0\\.1|\\[::1])(?::\\d+)?/.*");
    private static final Alphabet HEADER_LIST = Alphabet.VISIBLE.with(" ");
    private static final String EXPOSED =
            "x-amzn-RequestId, x-amzn-query-error, x-amz-request-id, x-amz-id-2, Date, ETag";

    private final SecurityOptions security;
    private final @Nullable String publicOrigin;

    private final HostNames names;

    OriginGuard(SecurityOptions security, @Nullable URI publicUrl, HostNames names) {
        this.security = security;
        this.names = names;
        this.publicOrigin = publicUrl == null ? null : SecurityOptions.originOf(publicUrl);
    }

    /** True if the request may go on. Otherwise it has been answered. The access is that of the route, or null for the AWS APIs. */
    boolean admits(Exchange exchange, AdminRoute.@Nullable Access access) {
        String origin = exchange.header(HttpHeaderNames.ORIGIN);
        String site = exchange.header(FETCH_SITE);
        boolean foreignSite = site != null && !site.equals("same-origin") && !site.equals("none");
        if (origin == null && !foreignSite) {
            return security.hasKeys() || admitsUnmarked(exchange, access, site == null);
        }
        if (origin != null && !foreignSite && isOwn(origin, exchange, site != null)) {
            return true;
        }
        if (origin != null && Alphabet.VISIBLE.spells(origin) && isNamed(origin, exchange)) {
            return share(exchange, origin);
        }
        if (access == null ? isSelfContainedLink(exchange) : isHarmless(access, exchange)) {
            return true;
        }
        return refusePage(exchange, origin);
    }

    /** The same for S3's requests. A bucket's CORS rules can let a page in, and a browser holds the page to them. */
    boolean admitsToBuckets(Exchange exchange) {
        String origin = exchange.header(HttpHeaderNames.ORIGIN);
        if (origin != null && Alphabet.VISIBLE.spells(origin) && isNamed(origin, exchange)) {
            return share(exchange, origin);
        }
        // Only a signature gets in, and a browser adds none of its own accord.
        if (security.hasKeys() || exchange.method().equals("OPTIONS")) {
            return true;
        }
        String host = requireNonNullElse(exchange.header(HttpHeaderNames.HOST), "localhost");
        String site = exchange.header(FETCH_SITE);
        if (exchange.method().equals("GET") || exchange.method().equals("HEAD")) {
            if (!names.includes(host) && !names.isOfBucket(host)) {
                return refuse(exchange, unknownName(host));
            }
            // With an origin, the page can read the reply only if the bucket allows it. Without one, it is embedding
            // it.
            return origin != null
                    || !"cross-site".equals(site)
                    || isLinkOrLocalPage(exchange)
                    || refusePage(exchange, null);
        }
        return origin == null
                || isOwn(origin, exchange, site != null && site.equals("same-origin"))
                || (!origin.endsWith("://" + host) && needsPreflight(exchange))
                || refusePage(exchange, origin);
    }

    private static boolean isLinkOrLocalPage(Exchange exchange) {
        return "document".equals(exchange.header("sec-fetch-dest"))
                || LOCAL_PAGE
                        .matcher(requireNonNullElse(exchange.header(HttpHeaderNames.REFERER), ""))
                        .matches();
    }

    /** If so, a browser that sent it to another origin has asked the bucket first. */
    private static boolean needsPreflight(Exchange exchange) {
        return !exchange.method().equals("POST")
                || exchange.header(HttpHeaderNames.AUTHORIZATION) != null
                || "application/xml".equals(exchange.header(HttpHeaderNames.CONTENT_TYPE));
    }

    private static boolean refusePage(Exchange exchange, @Nullable String origin) {
        String page = origin == null ? "another site" : Excerpt.of(origin);
        return refuse(
                exchange,
                "A web page from " + page + " may not call this server. To allow it, name its origin in "
                        + "--cors-origin, or in --public-url if that is the server's own address.");
    }

    private static boolean refuse(Exchange exchange, String reason) {
        exchange.respond(AdminReplies.error(403, reason));
        return false;
    }

    private static String unknownName(String host) {
        return "This server does not answer a GET under the name " + Excerpt.of(host)
                + ", which a web page may have pointed at it. To allow that, give --allow-host or --public-url.";
    }

    /** Any other method than these would have come with the page's origin. */
    private boolean admitsUnmarked(Exchange exchange, AdminRoute.@Nullable Access access, boolean noFetchMetadata) {
        if (!exchange.method().equals("GET") && !exchange.method().equals("HEAD")) {
            return true;
        }
        String host = exchange.header(HttpHeaderNames.HOST);
        String refusal = null;
        if (host != null && !names.includes(host)) {
            refusal = unknownName(host);
        } else if (access == null && noFetchMetadata && isFromBrowser(exchange)) {
            refusal =
                    "A browser may not call the AWS APIs by GET under this name, since any page could make it do so. Use localhost.";
        }
        if (refusal == null || (access == null ? isSelfContainedLink(exchange) : access == AdminRoute.Access.PUBLIC)) {
            return true;
        }
        return refuse(exchange, refusal);
    }

    /** A page cannot take either header off a request to another origin. Scripts that pose as Mozilla lack the second. */
    private static boolean isFromBrowser(Exchange exchange) {
        return requireNonNullElse(exchange.header(HttpHeaderNames.USER_AGENT), "")
                        .startsWith("Mozilla/")
                && exchange.header(HttpHeaderNames.ACCEPT_LANGUAGE) != null;
    }

    private boolean isOwn(String origin, Exchange exchange, boolean browserSaysSo) {
        if (origin.equals(publicOrigin)) {
            return true;
        }
        URI url;
        try {
            url = new URI(origin);
        } catch (URISyntaxException e) {
            return false;
        }
        if (url.getHost() == null || url.getScheme() == null) {
            return false;
        }
        String host = url.getHost();
        boolean loopback = host.equals("localhost")
                || host.endsWith(".localhost")
                || host.equals("127.0.0.1")
                || host.equals("[::1]");
        if (browserSaysSo) {
            // A name that was pointed here is its own origin too, but it has no certificate and no key.
            return loopback || exchange.isSecure() || security.hasKeys();
        }
        // Over plain HTTP a browser sends no fetch metadata, except to loopback. That leaves the socket's own address.
        String local = exchange.localAuthority();
        return local.equals(url.getRawAuthority())
                || (loopback && exchange.remoteAddress().isLoopbackAddress() && local.endsWith(":" + url.getPort()));
    }

    /** A browser attaches a saved password to requests from any page, so only listed origins may use one. */
    private boolean isNamed(String origin, Exchange exchange) {
        return security.corsOrigins().contains(origin)
                || (security.corsOrigins().contains("*") && !AccessKeys.hasPassword(exchange));
    }

    private static boolean share(Exchange exchange, String origin) {
        exchange.finishResponseWith(response -> response.header(HttpHeaderNames.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                .header(HttpHeaderNames.ACCESS_CONTROL_EXPOSE_HEADERS, EXPOSED)
                .header(HttpHeaderNames.VARY, "Origin"));
        if (!exchange.method().equals("OPTIONS")) {
            return true;
        }
        String wanted = exchange.header(HttpHeaderNames.ACCESS_CONTROL_REQUEST_HEADERS);
        exchange.respond(Response.text(200, "text/plain", "")
                .header(HttpHeaderNames.ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD, POST, PUT, DELETE")
                .header(
                        HttpHeaderNames.ACCESS_CONTROL_ALLOW_HEADERS,
                        wanted != null && HEADER_LIST.spells(wanted) ? wanted : "*")
                .header(HttpHeaderNames.ACCESS_CONTROL_MAX_AGE, "600"));
        return false;
    }

    /** Following a link to one of the server's pages changes nothing, and the other site cannot read the page. */
    private static boolean isHarmless(AdminRoute.Access access, Exchange exchange) {
        boolean reads = exchange.method().equals("GET") || exchange.method().equals("HEAD");
        return reads
                && (access == AdminRoute.Access.PUBLIC
                        || (access == AdminRoute.Access.ACCOUNT
                                && exchange.path().equals(AdminRoutes.OWN_PREFIX)
                                && "document".equals(exchange.header("sec-fetch-dest"))));
    }

    /** A link that carries its own authority: one from an SNS message, or a presigned URL whose signature will be checked. */
    private boolean isSelfContainedLink(Exchange exchange) {
        return ForeignCalls.isLinkInMessage(exchange) || (security.hasKeys() && ForeignCalls.isPresignedLink(exchange));
    }
}
