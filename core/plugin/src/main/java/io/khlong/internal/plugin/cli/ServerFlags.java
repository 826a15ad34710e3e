package io.khlong.internal.plugin.cli;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.outbound.Credentials;
import io.khlong.internal.plugin.config.HttpUrlConverter;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.text.Alphabet;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Which server a command is for, and who is asking. */
public final class ServerFlags {
    private static final String DEFAULT_ENDPOINT = "http://127.0.0.1:4566";

    /** Either may be missing. */
    public record Identity(
            @Nullable Credentials credentials, @Nullable String region) {}

    @Option(
            names = "--endpoint",
            order = 101,
            paramLabel = "URL",
            description = "The server, or any node (default: KHLONG_ENDPOINT, or " + DEFAULT_ENDPOINT + ").")
    private @Nullable String endpoint;

    @Option(
            names = "--region",
            order = 102,
            paramLabel = "REGION",
            description = "The region (default: AWS_REGION, or us-east-1).")
    private @Nullable String region;

    @Option(
            names = "--account",
            order = 103,
            paramLabel = "ID",
            description = "The account (default: the access key's).")
    private @Nullable String account;

    @Option(
            names = "--ca-bundle",
            order = 104,
            paramLabel = "FILE",
            description = "Trust these PEM certificates (default: AWS_CA_BUNDLE, or Java's own).")
    private @Nullable String caBundle;

    @Option(
            names = {"-h", "--help"},
            order = 105,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    AdminClient client(Terminal terminal, Map<String, String> variables, Function<String, Identity> profiles) {
        Identity identity = identityIn(variables, profiles);
        String bundle = first(caBundle, variables, "KHLONG_CA_BUNDLE", "AWS_CA_BUNDLE");
        String chosenRegion = requireNonNullElse(
                first(region, variables, "KHLONG_REGION", "AWS_REGION", "AWS_DEFAULT_REGION"),
                requireNonNullElse(identity.region(), Caller.DEFAULT_REGION));
        if (!Caller.isRegionName(chosenRegion)) {
            throw ExitStatus.USAGE.because("'" + chosenRegion + "' is not a region's name");
        }
        ServerConnection connection = new ServerConnection(
                urlOf(requireNonNullElse(first(endpoint, variables, "KHLONG_ENDPOINT"), DEFAULT_ENDPOINT)),
                identity.credentials(),
                chosenRegion,
                bundle);
        return new AdminClient(connection, terminal, first(account, variables, "KHLONG_ACCOUNT"), chosenRegion);
    }

    /** Only what the variables name is used, so that a command never asks a cloud or a metadata service by itself. */
    private static Identity identityIn(Map<String, String> variables, Function<String, Identity> profiles) {
        String id = first(null, variables, "AWS_ACCESS_KEY_ID");
        String secret = first(null, variables, "AWS_SECRET_ACCESS_KEY");
        if (id != null && secret != null) {
            if (!Alphabet.VISIBLE.spells(id)) {
                throw ExitStatus.USAGE.because(
                        "AWS_ACCESS_KEY_ID has a space, a line break or another character that no key's id has");
            }
            return new Identity(new Credentials(id, secret, null), null);
        }
        if (id != null || secret != null) {
            throw ExitStatus.USAGE.because(
                    "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY go together; set both or neither");
        }
        String profile = first(null, variables, "AWS_PROFILE");
        return profile == null ? new Identity(null, null) : profiles.apply(profile);
    }

    private static @Nullable String first(@Nullable String flag, Map<String, String> variables, String... names) {
        return flag != null
                ? flag
                : Stream.of(names)
                        .map(name -> variables.getOrDefault(name, ""))
                        .filter(value -> !value.isEmpty())
                        .findFirst()
                        .orElse(null);
    }

    private static URI urlOf(String text) {
        try {
            return new HttpUrlConverter().convert(text.replaceFirst("/+$", ""));
        } catch (TypeConversionException | URISyntaxException e) {
            throw ExitStatus.USAGE.because(
                    "The endpoint must be a URL such as http://host:4566, with no user or password");
        }
    }
}
