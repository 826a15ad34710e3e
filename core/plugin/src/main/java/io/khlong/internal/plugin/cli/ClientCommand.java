package io.khlong.internal.plugin.cli;

import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A command that works on a running server, through the admin API. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 110)
public abstract class ClientCommand {
    @Mixin
    private final ServerFlags server = new ServerFlags();

    /** Throws a {@link CommandFailure} unless all went well. */
    protected abstract void run(AdminClient client, Terminal terminal);

    /** {@code profiles} finds the credentials and region of one of AWS's named profiles. */
    public final void run(
            Terminal terminal, Map<String, String> variables, Function<String, ServerFlags.Identity> profiles) {
        run(server.client(terminal, variables, profiles), terminal);
    }
}
