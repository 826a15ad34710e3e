package io.khlong.internal.kit.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.Arn;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request for an {@link AdminRoute}, and who it is from. */
public final class AdminRequest {
    private final Exchange exchange;
    private final AdminCaller caller;
    private final Parameters parameters = new Parameters();

    public AdminRequest(Exchange exchange, AdminCaller caller) {
        this.exchange = exchange;
        this.caller = caller;
        parameters.addForm(exchange.query().getBytes(ISO_8859_1));
    }

    public Exchange exchange() {
        return exchange;
    }

    /** From the URL's query. */
    public @Nullable String parameter(String name) {
        return parameters.get(name);
    }

    /** Every value of a parameter that can be repeated. */
    public List<String> parameters(String name) {
        List<String> values = new ArrayList<>();
        Parameters.forEachIn(exchange.query().getBytes(ISO_8859_1), (given, value) -> {
            if (given.equals(name)) {
                values.add(value);
            }
        });
        return values;
    }

    /** For a route that removes things, where a misspelt filter must not select everything. */
    public void refuseOtherParameters(String... known) {
        Parameters.forEachIn(exchange.query().getBytes(ISO_8859_1), (name, value) -> {
            if (!name.isEmpty() && !List.of(known).contains(name) && !name.startsWith("X-Amz-")) {
                throw AdminReplies.BAD_REQUEST.because("There is no parameter '" + Excerpt.of(name) + "' here, only "
                        + String.join(", ", known) + ".");
            }
        });
    }

    /** For the same routes, where a parameter in a body, or one that a repeat overrides, would be ignored. */
    public void refuseIgnoredParameters(String... repeatable) {
        if (exchange.body().length > 0) {
            throw AdminReplies.BAD_REQUEST.because("This route takes no body. Put its parameters in the URL's query.");
        }
        Set<String> seen = new HashSet<>();
        Parameters.forEachIn(exchange.query().getBytes(ISO_8859_1), (name, value) -> {
            if (!name.isEmpty() && !seen.add(name) && !List.of(repeatable).contains(name)) {
                throw AdminReplies.BAD_REQUEST.because(
                        "The parameter " + Excerpt.of(name) + " can be given only once.");
            }
        });
    }

    /** False if it is missing. */
    public boolean flag(String name) {
        return switch (requireNonNullElse(parameter(name), "false")) {
            case "true" -> true;
            case "false" -> false;
            default -> throw AdminReplies.BAD_REQUEST.because("The parameter " + name + " must be true or false.");
        };
    }

    public String required(String name) {
        String value = parameter(name);
        if (value == null) {
            throw AdminReplies.BAD_REQUEST.because("The parameter " + name + " is missing.");
        }
        return value;
    }

    /** The {@code account} parameter, or else the caller's own. Throws a 403 for one that the caller may not see. */
    public String account() {
        String own = requireNonNullElse(caller.account(), Caller.DEFAULT_ACCOUNT);
        String account = requireNonNullElse(parameter("account"), own);
        if (!Caller.isAccountId(account)) {
            throw AdminReplies.BAD_REQUEST.because("The parameter account must be 12 digits.");
        }
        requireAccount(account);
        return account;
    }

    /** The {@code region} parameter, or else the default. */
    public String region() {
        String region = requireNonNullElse(parameter("region"), Caller.DEFAULT_REGION);
        if (!Caller.isRegionName(region)) {
            throw AdminReplies.BAD_REQUEST.because("The parameter region is not a region's name.");
        }
        return region;
    }

    /** Null on a server without keys. */
    public @Nullable String keyId() {
        return caller.keyId();
    }

    /** True only on a server without keys. */
    public boolean seesAllAccounts() {
        return caller.account() == null;
    }

    public boolean sees(String account) {
        return seesAllAccounts() || account.equals(caller.account());
    }

    /** Throws a 403 unless the caller {@linkplain #sees sees} the account. */
    public void requireAccount(String account) {
        if (!sees(account)) {
            throw AdminReplies.FORBIDDEN.because("This key belongs to another account.");
        }
    }

    /** As {@link AdminCaller#require}, for a resource in an account that the caller sees. */
    public CompletableFuture<Void> require(String action, Arn resource) {
        requireAccount(resource.account());
        return caller.require(action, resource);
    }
}
