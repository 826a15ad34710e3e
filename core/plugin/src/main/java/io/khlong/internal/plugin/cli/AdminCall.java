package io.khlong.internal.plugin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.plugin.console.AdminApi;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The path and query of a request to a server. */
public record AdminCall(String path, String query) {
    /** For a route of the admin API, such as {@code queue/messages}. */
    public static AdminCall to(String route) {
        return new AdminCall(AdminApi.PREFIX + route, "");
    }

    /** A null value adds nothing. */
    public AdminCall with(String name, @Nullable Object value) {
        return value == null
                ? this
                : new AdminCall(
                        path,
                        query + (query.isEmpty() ? "?" : "&") + name + "="
                                + URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20"));
    }

    public AdminCall withEach(String name, List<String> values) {
        AdminCall call = this;
        for (String value : values) {
            call = call.with(name, value);
        }
        return call;
    }
}
