package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.model.CORSConfiguration;
import io.khlong.internal.buckets.model.CORSRule;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.policy.Wildcards;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bucket's CORS rules, and the headers with which they let a page of another origin in. */
final class CrossOrigin {
    private static final Set<String> METHODS = Set.of("GET", "PUT", "HEAD", "POST", "DELETE");
    private static final int MAX_RULES = 100;
    private static final Alphabet HEADER_TEXT = Alphabet.VISIBLE.with(" ");
    private static final String NOT_ALLOWED =
            "CORSResponse: This CORS request is not allowed. This is usually because the"
                    + " evalution of Origin, request method / Access-Control-Request-Method or Access-Control-Request-Headers are not"
                    + " whitelisted by the resource's CORS spec.";

    private CrossOrigin() {}

    static String documentOf(CORSConfiguration given) {
        if (given.corsRules().size() > MAX_RULES) {
            throw BucketError.INVALID_REQUEST.because("A CORS configuration can have at most " + MAX_RULES + " rules.");
        }
        for (CORSRule rule : given.corsRules()) {
            for (String method : rule.allowedMethods()) {
                if (!METHODS.contains(method)) {
                    throw BucketError.INVALID_REQUEST.because(
                            "Found unsupported HTTP method in CORS config. Unsupported method is "
                                    + Excerpt.of(method));
                }
            }
            rule.allowedOrigins().forEach(origin -> checkPattern("AllowedOrigin", origin));
            listOf(rule.allowedHeaders()).forEach(header -> checkPattern("AllowedHeader", header));
            for (String header : listOf(rule.exposeHeaders())) {
                if (!Alphabet.VISIBLE.spells(header)) {
                    throw BucketError.INVALID_REQUEST.because(
                            "ExposeHeader \"" + Excerpt.of(header) + "\" is not a header's name.");
                }
            }
        }
        return SettingDocuments.of(CORSConfiguration.SHAPE, given);
    }

    private static void checkPattern(String member, String pattern) {
        if (pattern.indexOf('*') != pattern.lastIndexOf('*')) {
            throw BucketError.INVALID_REQUEST.because(
                    member + " \"" + Excerpt.of(pattern) + "\" can not have more than one wildcard.");
        }
    }

    /** As {@link RestService#allowOrigin}. */
    static CompletableFuture<Void> answer(Engine engine, RestCall call) {
        String origin = call.header("Origin");
        if (origin == null) {
            return CompletableFuture.failedFuture(BucketError.BAD_REQUEST.about());
        }
        String method = requireNonNullElse(
                call.header("Access-Control-Request-Method"), call.exchange().method());
        String[] path = call.path().split("/", 3);
        return rulesOf(engine, path.length > 1 ? path[1] : "", method)
                .thenAccept(rules -> apply(rules, call, origin, method));
    }

    /**
     * On a server without keys, a bucket's rules are all that stands between a page and its objects. So a page that
     * one bucket has let in may copy from another only if that lets it read.
     */
    static CompletableFuture<Void> checkCopy(Engine engine, AwsRequest request, String source) {
        RestCall call = BucketClient.restOf(request);
        String origin = call.header("Origin");
        if (origin == null
                || request.caller().keyId() != null
                || !call.replyHeaders().containsKey("Access-Control-Allow-Origin")
                || source.equals(call.label("Bucket"))) {
            return CompletableFuture.allOf();
        }
        return rulesOf(engine, source, "GET").thenAccept(rules -> {
            if (rules.stream().noneMatch(rule -> admits(rule, origin, "GET"))) {
                throw BucketError.ACCESS_FORBIDDEN.because(NOT_ALLOWED, "Method", "GET", "ResourceType", "OBJECT");
            }
        });
    }

    private static boolean admits(CORSRule rule, String origin, String method) {
        return rule.allowedMethods().contains(method) && allows(rule.allowedOrigins(), origin);
    }

    private static CompletableFuture<List<CORSRule>> rulesOf(Engine engine, String name, String method) {
        return completedFuture(name)
                .thenCompose(bucket -> engine.submit(
                        Buckets.checkedAddress(bucket), new BucketCommands.GetDocument(BucketSettings.CORS)))
                .handle((document, failure) -> {
                    if (failure != null) {
                        throw BucketError.in(Failures.causeOf(failure)) == null
                                ? new CompletionException(Failures.causeOf(failure))
                                : BucketError.ACCESS_FORBIDDEN.because(
                                        "CORSResponse: Bucket not found", "Method", method, "ResourceType", "BUCKET");
                    }
                    return document.orElseThrow(
                            () -> BucketError.ACCESS_FORBIDDEN.about("Method", method, "ResourceType", "BUCKET"));
                })
                .thenApply(document ->
                        SettingDocuments.read(CORSConfiguration.SHAPE, document).corsRules());
    }

    private static void apply(List<CORSRule> rules, RestCall call, String origin, String method) {
        List<String> headers = Stream.of(requireNonNullElse(call.header("Access-Control-Request-Headers"), "")
                        .split(",", -1))
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .toList();
        CORSRule rule = rules.stream()
                .filter(each -> HEADER_TEXT.spells(origin + String.join("", headers))
                        && admits(each, origin, method)
                        && headers.stream().allMatch(header -> allows(listOf(each.allowedHeaders()), header)))
                .findFirst()
                .orElseThrow(() -> BucketError.ACCESS_FORBIDDEN.because(
                        NOT_ALLOWED,
                        "Method",
                        method,
                        "ResourceType",
                        call.path().matches("/[^/]*/?") ? "BUCKET" : "OBJECT"));
        boolean anyOrigin = rule.allowedOrigins().contains("*");
        BiConsumer<String, List<?>> add = (name, values) -> {
            if (!values.isEmpty()) {
                call.addReplyHeader(
                        "Access-Control-" + name,
                        values.stream().map(String::valueOf).collect(Collectors.joining(", ")));
            }
        };
        add.accept("Allow-Origin", List.of(anyOrigin ? "*" : origin));
        add.accept("Allow-Methods", rule.allowedMethods());
        add.accept("Allow-Headers", headers);
        add.accept("Allow-Credentials", anyOrigin ? List.of() : List.of(true));
        add.accept("Expose-Headers", listOf(rule.exposeHeaders()));
        add.accept("Max-Age", Stream.ofNullable(rule.maxAgeSeconds()).toList());
        call.addReplyHeader("Vary", "Origin, Access-Control-Request-Headers, Access-Control-Request-Method");
    }

    private static boolean allows(List<String> patterns, String text) {
        return patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, text, true));
    }

    private static List<String> listOf(@Nullable List<String> texts) {
        return requireNonNullElse(texts, List.of());
    }
}
