package io.khlong.internal.plugin.cli;

import io.khlong.internal.kit.Arn;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls a server for one account and region. A server that has answered once is given time to come back. */
public final class AdminClient {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    private final ServerConnection connection;
    private final Terminal terminal;
    private final @Nullable String chosenAccount;
    private final String region;
    private @Nullable JsonNode server;
    private boolean repeatedChange;

    AdminClient(ServerConnection connection, Terminal terminal, @Nullable String chosenAccount, String region) {
        this.connection = connection;
        this.terminal = terminal;
        this.chosenAccount = chosenAccount;
        this.region = region;
    }

    private JsonNode server() {
        if (server == null) {
            AdminCall call = AdminCall.to("server").with("account", chosenAccount);
            try {
                server = connection.send("GET", call.path() + call.query(), new byte[0]);
            } catch (CommandFailure e) {
                throw e.status() == ExitStatus.NOT_FOUND
                        ? ExitStatus.FAILED.because(
                                endpoint() + " has no admin API: it is an older Khlong, or another server")
                        : e;
            }
        }
        return server;
    }

    public URI endpoint() {
        return connection.endpoint;
    }

    public String version() {
        return server().path("version").asString();
    }

    public String account() {
        return server().path("account").asString();
    }

    public String region() {
        return region;
    }

    /** The server's time at the first call. */
    public long startedAt() {
        return server().path("now").asLong();
    }

    /** Where a resource was looked for, to follow its name in a message. */
    public String place() {
        return "in account " + account() + ", region " + region;
    }

    /** The name in a resource's ARN or URL, which must be of this server, service, account and region. Any other text is the name. */
    public String nameIn(String service, String given) {
        Arn arn = Arn.parse(given);
        if (arn != null && !arn.service().equals(service)) {
            throw ExitStatus.USAGE.because(given + " is not an ARN of " + service);
        }
        if (given.contains("://") && !serverIn(given).equals(serverIn(endpoint().toString()))) {
            throw ExitStatus.USAGE.because(given + " is not a URL of " + endpoint() + "; give its name, or --endpoint");
        }
        String[] path = given.split("/", -1);
        String owner = arn != null ? arn.account() : given.contains("://") ? path[path.length - 2] : account();
        if (!owner.equals(account()) || (arn != null && !arn.region().equals(region))) {
            throw ExitStatus.USAGE.because(
                    given + " is not " + place() + "; give its name, with --account or --region");
        }
        String name = arn == null ? given : arn.resource();
        return arn == null && !given.contains("://") ? name : name.substring(name.lastIndexOf('/') + 1);
    }

    private static String serverIn(String url) {
        return url.substring(url.indexOf("://") + "://".length())
                .split("/", -1)[0]
                .replaceFirst("^localhost(?=:|$)", "127.0.0.1");
    }

    public JsonNode get(AdminCall call) {
        return patiently("GET", call);
    }

    /** For a reply that is too large to hold. The caller closes it. */
    public InputStream download(AdminCall call) {
        return connection.download(target(call));
    }

    /** Visits the items of every page of a listing. */
    public void forEach(AdminCall call, String items, Consumer<JsonNode> visitor) {
        String from = null;
        do {
            JsonNode page = get(call.with("from", from));
            page.path(items).forEach(visitor);
            from = nextOf(page);
        } while (from != null);
    }

    /** For a change that does no harm if it is made twice. */
    public JsonNode postRepeatable(AdminCall call) {
        return patiently("POST", call);
    }

    /** It is sent once. After {@link ExitStatus#UNAVAILABLE} it may or may not have taken effect. */
    public JsonNode post(AdminCall call, byte[] body) {
        return connection.send("POST", target(call), body);
    }

    /** Whether the reply to a change was lost, so that what it did has not been counted. */
    public boolean hasRepeatedAChange() {
        return repeatedChange;
    }

    /** The {@code next} of a page, or null after the last. */
    public static @Nullable String nextOf(JsonNode page) {
        return page.hasNonNull("next") ? page.path("next").asString() : null;
    }

    private String target(AdminCall call) {
        AdminCall whole = call.with("account", account()).with("region", region);
        return whole.path() + whole.query();
    }

    private JsonNode patiently(String method, AdminCall call) {
        String target = target(call);
        long started = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                return connection.send(method, target, new byte[0]);
            } catch (CommandFailure e) {
                if (e.status() != ExitStatus.UNAVAILABLE || System.nanoTime() - started > PATIENCE.toNanos()) {
                    throw e;
                }
                if (first) {
                    terminal.note(String.valueOf(e.and("Trying again for " + PATIENCE.toSeconds() + " seconds.")
                            .getMessage()));
                }
                repeatedChange |= method.equals("POST");
                pause(RETRY_PAUSE);
            }
        }
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ExitStatus.FAILED.because("Interrupted");
        }
    }
}
