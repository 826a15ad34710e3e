package io.khlong.internal.server;

import io.khlong.internal.outbound.OutboundOptions;
import io.khlong.internal.plugin.ServiceOptions;
import io.khlong.internal.server.config.Resources;
import io.khlong.internal.server.limits.AccountLimit;
import io.khlong.internal.server.localstack.LocalStackOptions;
import io.khlong.internal.server.tls.TlsOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * How to run one server.
 *
 * @param port zero picks a free one
 * @param database if given, the store in place of {@code store}, shared with the other nodes of a cluster
 * @param diskReserveBytes null for a size that suits the disk
 * @param publicUrl replaces each request's Host in the URLs that are handed out
 * @param encryptionKeyFile null to store the data unencrypted
 * @param tls null to serve only plain HTTP
 */
public record ServerOptions(
        String host,
        int port,
        StoreKind store,
        @Nullable DatabaseOptions database,
        Path dataFolder,
        @Nullable Long diskReserveBytes,
        @Nullable URI publicUrl,
        boolean allowAnonymous,
        SecurityOptions security,
        boolean enforceQuotas,
        AccountLimit storageLimit,
        AccountLimit requestLimit,
        boolean testControls,
        boolean logRequests,
        InstantSource wallClock,
        OutboundOptions outbound,
        ServiceOptions services,
        Resources resources,
        LocalStackOptions localStack,
        @Nullable Path encryptionKeyFile,
        @Nullable TlsOptions tls) {

    public static final Path DEFAULT_DATA_FOLDER = Path.of("khlong-data");

    public enum StoreKind {
        ROCKSDB,
        MEMORY
    }

    boolean isInMemory() {
        return database == null && store == StoreKind.MEMORY;
    }

    boolean holdsRealData() {
        return security.hasKeys() && !isInMemory();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Starts from the defaults. */
    public static final class Builder {
        private String host = "127.0.0.1";
        private int port = 4566;
        private StoreKind store = StoreKind.ROCKSDB;
        private @Nullable DatabaseOptions database;
        private Path dataFolder = DEFAULT_DATA_FOLDER;
        private @Nullable Long diskReserveBytes;
        private @Nullable URI publicUrl;
        private boolean allowAnonymous;
        private SecurityOptions security = SecurityOptions.DEFAULTS;
        private boolean enforceQuotas;
        private AccountLimit storageLimit = AccountLimit.NONE;
        private AccountLimit requestLimit = AccountLimit.NONE;
        private boolean testControls;
        private boolean logRequests;
        private InstantSource wallClock = InstantSource.system();
        private OutboundOptions outbound = OutboundOptions.DEFAULTS;
        private ServiceOptions services = ServiceOptions.DEFAULTS;
        private Resources resources = Resources.NONE;
        private LocalStackOptions localStack = LocalStackOptions.NONE;
        private @Nullable Path encryptionKeyFile;
        private @Nullable TlsOptions tls;

        private Builder() {}

        public Builder host(String value) {
            host = value;
            return this;
        }

        public Builder port(int value) {
            port = value;
            return this;
        }

        public Builder store(StoreKind value) {
            store = value;
            database = null;
            return this;
        }

        public Builder database(DatabaseOptions value) {
            database = value;
            return this;
        }

        public Builder dataFolder(Path value) {
            dataFolder = value;
            return this;
        }

        public Builder diskReserveBytes(long value) {
            diskReserveBytes = value;
            return this;
        }

        public Builder publicUrl(URI value) {
            publicUrl = value;
            return this;
        }

        public Builder allowAnonymous(boolean value) {
            allowAnonymous = value;
            return this;
        }

        public Builder security(SecurityOptions value) {
            security = value;
            return this;
        }

        public Builder enforceQuotas(boolean value) {
            enforceQuotas = value;
            return this;
        }

        public Builder accountLimits(AccountLimit bytes, AccountLimit requestsPerSecond) {
            storageLimit = bytes;
            requestLimit = requestsPerSecond;
            return this;
        }

        public Builder testControls(boolean value) {
            testControls = value;
            return this;
        }

        public Builder logRequests(boolean value) {
            logRequests = value;
            return this;
        }

        public Builder wallClock(InstantSource value) {
            wallClock = value;
            return this;
        }

        public Builder outbound(OutboundOptions value) {
            outbound = value;
            return this;
        }

        /** One service's own settings. */
        public Builder service(Record value) {
            services = services.with(value);
            return this;
        }

        public Builder resources(Resources value) {
            resources = value;
            return this;
        }

        public Builder localStack(LocalStackOptions value) {
            localStack = value;
            return this;
        }

        public Builder encryptionKeyFile(@Nullable Path value) {
            encryptionKeyFile = value;
            return this;
        }

        public Builder tls(@Nullable TlsOptions value) {
            tls = value;
            return this;
        }

        public ServerOptions build() {
            return new ServerOptions(
                    host,
                    port,
                    store,
                    database,
                    dataFolder,
                    diskReserveBytes,
                    publicUrl,
                    allowAnonymous,
                    security,
                    enforceQuotas,
                    storageLimit,
                    requestLimit,
                    testControls,
                    logRequests,
                    wallClock,
                    outbound,
                    services,
                    resources,
                    localStack,
                    encryptionKeyFile,
                    tls);
        }
    }
}
