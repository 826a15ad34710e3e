package io.khlong.internal.plugin.console;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.wire.text.Alphabet;
import java.math.BigInteger;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One request of the page, or of the admin API, about one resource. */
public record ViewRequest(Engine engine, AdminRequest request, Address address, Arn arn) {
    /** No resource has a longer name, and an address is kept short. */
    private static final int MAX_TEXT_LENGTH = 256;

    public static ViewRequest about(ResourceKind<?> kind, Engine engine, AdminRequest request) {
        String name = bounded("name", request.required("name"));
        Address address = kind.address(request.account(), request.region(), name);
        Arn arn = Arn.parse(kind.arn(address));
        if (arn == null) {
            throw AdminReplies.BAD_REQUEST.because("The parameter name is empty.");
        }
        return new ViewRequest(engine, request, address, arn);
    }

    /** Runs the command if the caller may do an action to the resource. */
    public <R> CompletableFuture<R> ask(String action, Command<?, R> command) {
        return request.require(action, arn).thenCompose(allowed -> engine.submit(address, command));
    }

    public <S> CompletableFuture<S> status(String action, Command<?, Optional<S>> command) {
        return ask(action, command)
                .thenApply(found -> found.orElseThrow(() -> AdminReplies.NOT_FOUND.because(arn + " does not exist.")));
    }

    public String search() {
        return searchIn(request);
    }

    public static String searchIn(AdminRequest request) {
        return bounded("search", requireNonNullElse(request.parameter("search"), ""));
    }

    public long number(String parameter, long otherwise) {
        String text = request.parameter(parameter);
        if (text == null) {
            return otherwise;
        }
        if (!Alphabet.DIGITS.spells(text, 19) || new BigInteger(text).bitLength() >= Long.SIZE) {
            throw AdminReplies.BAD_REQUEST.because("The parameter " + parameter + " must be a whole number.");
        }
        return Long.parseLong(text);
    }

    /** The most items that a page is to have. */
    public int limit(int usual, int max) {
        long limit = number("limit", usual);
        if (limit < 1 || limit > max) {
            throw AdminReplies.BAD_REQUEST.because("The parameter limit must be from 1 to " + max + ".");
        }
        return (int) limit;
    }

    private static String bounded(String parameter, String text) {
        if (text.length() > MAX_TEXT_LENGTH) {
            throw AdminReplies.BAD_REQUEST.because(
                    "The parameter " + parameter + " is longer than " + MAX_TEXT_LENGTH + " characters.");
        }
        return text;
    }
}
