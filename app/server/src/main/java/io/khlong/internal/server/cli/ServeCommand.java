package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.LogText;
import io.khlong.internal.plugin.ServiceFlags;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.HttpUrlConverter;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.wire.text.Alphabet;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code khlong serve} and its flags. */
@Command(
        name = "serve",
        description = "Runs the server until it is stopped.",
        footer =
                "%nEach flag is also a variable: --public-url is KHLONG_PUBLIC_URL. A flag beats a variable, which beats the file.",
        mixinStandardHelpOptions = true,
        versionProvider = KhlongCommand.Version.class)
final class ServeCommand implements Runnable {
    private final ServerOptions.Builder options = ServerOptions.builder();
    private ConfigFile file = ConfigFile.NONE;
    private @Nullable Rereading rereading;

    @Mixin
    private final StoreFlags store = new StoreFlags();

    @Mixin
    private final SecurityFlags security = new SecurityFlags();

    @Mixin
    private final LimitFlags limits = new LimitFlags();

    @Mixin
    private final OutboundFlags outbound = new OutboundFlags();

    private final List<ServiceFlags> services = new ArrayList<>();

    @Mixin
    private final TlsFlags tls = new TlsFlags();

    @Mixin
    private final LocalStackFlags localStack = new LocalStackFlags();

    @Mixin
    private final LogFlags log = new LogFlags();

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where to listen (default: 127.0.0.1).")
    void host(String value) {
        options.host(value);
    }

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = PortConverter.class,
            description = "The port; 0 picks a free one (default: 4566).")
    void port(int value) {
        options.port(value);
    }

    @Option(
            names = "--advertise-url",
            paramLabel = "URL",
            converter = HttpUrlConverter.class,
            description = "Where the other nodes of a cluster reach this one (default: the bound address).")
    private @Nullable URI advertiseUrl;

    @Option(
            names = "--rolling-change",
            paramLabel = "SETTING",
            split = ",",
            description = "Join a cluster although this setting, such as key-policy, differs from the other nodes'.")
    private List<String> changingSettings = new ArrayList<>();

    @Option(
            names = "--public-url",
            paramLabel = "URL",
            converter = HttpUrlConverter.class,
            description = "The start of the URLs that are handed out (default: each request's Host).")
    void publicUrl(URI value) {
        options.publicUrl(value);
    }

    @Option(names = "--allow-anonymous", description = "Allow a --host beyond loopback, open to all who can reach it.")
    void allowAnonymous(boolean value) {
        options.allowAnonymous(value);
    }

    @Option(
            names = "--encryption-key-file",
            paramLabel = "FILE",
            description = "Encrypt what is stored, with the file's first key.")
    void encryptionKeyFile(Path value) {
        options.encryptionKeyFile(value);
    }

    @Option(
            names = "--disk-reserve",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description =
                    "Refuse new data while less than this is free, as in 500MB or 2GiB (default: to suit the disk).")
    void diskReserve(long value) {
        options.diskReserveBytes(value);
    }

    @Option(names = "--enforce-quotas", description = "Apply AWS's rates, resource counts and cool-downs.")
    void enforceQuotas(boolean value) {
        options.enforceQuotas(value);
    }

    @Option(names = "--test-controls", description = "Let clients move the clock, reset the server and inject faults.")
    void testControls(boolean value) {
        options.testControls(value);
    }

    private ServeCommand() {}

    /** With the flags of every service. */
    static CommandLine create() {
        ServeCommand serve = new ServeCommand();
        CommandLine command = new CommandLine(serve);
        for (ServicePlugin plugin : Plugins.ALL) {
            plugin.flags().ifPresent(flags -> {
                serve.services.add(flags);
                command.addMixin(plugin.name(), flags);
            });
        }
        return command;
    }

    void use(ConfigFile read, Rereading again) {
        rereading = again;
        file = read;
    }

    ServerOptions toOptions() {
        store.applyTo(options, advertiseUrl, Set.copyOf(changingSettings));
        options.resources(file.resources());
        limits.applyTo(options);
        services.forEach(flags -> options.service(flags.toOptions()));
        file.notices()
                .forEach(notice -> System.getLogger(ConfigFile.class.getName())
                        .log(System.Logger.Level.WARNING, LogText.escape(notice)));
        return options.outbound(outbound.toOptions())
                .security(security.toOptions())
                .tls(tls.toOptions())
                .localStack(localStack.toOptions())
                .logRequests(log.requests)
                .build();
    }

    @Override
    public void run() {
        Logging.install(log.level);
        Serving.start(toOptions(), requireNonNull(rereading));
    }

    static final class PortConverter implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!Alphabet.DIGITS.spells(text, 5) || Integer.parseInt(text) > 65_535) {
                throw new TypeConversionException("'" + text + "' is not a port from 0 to 65535");
            }
            return Integer.valueOf(text);
        }
    }
}
