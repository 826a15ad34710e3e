package io.khlong.internal.server;

import io.khlong.internal.engine.store.Roster;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.store.postgres.PostgresStore;
import io.khlong.internal.store.postgres.PostgresUrl;
import io.khlong.internal.store.rocksdb.RocksDbStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A store as a command other than {@code serve} finds it: in a data folder, unless a database is given. */
public record OfflineStore(Path dataFolder, @Nullable DatabaseOptions database) {
    static PostgresStore open(DatabaseOptions database, int readers) {
        PostgresUrl url;
        try {
            url = PostgresUrl.parse(database.url(), database.password());
        } catch (IllegalArgumentException e) {
            throw new StartException(String.valueOf(e.getMessage()), e);
        }
        return PostgresStore.open(url, readers);
    }

    /** Lends the data as it is at one moment. A cluster may go on running. */
    @SuppressWarnings("try") // The lock has only to be held.
    <T> T read(Function<StoreReader, T> reader) {
        if (database == null) {
            requireData();
            try (DataFolder unused = DataFolder.lockForReading(dataFolder)) {
                return RocksDbStore.read(dataFolder.resolve("store"), reader);
            }
        }
        try (PostgresStore store = open(database, 1)) {
            return store.atOneMoment(reader);
        }
    }

    /** Lends the store, provided that no server is using it. */
    <T> T change(Function<Store, T> work) {
        if (database == null) {
            try (DataFolder folder = DataFolder.lock(dataFolder);
                    Store store = folder.openStore(null)) {
                return work.apply(store);
            }
        }
        try (PostgresStore store = open(database, 1)) {
            requireNoNodes(store);
            return work.apply(store);
        }
    }

    boolean exists() {
        return database != null || Files.isDirectory(dataFolder.resolve("store"));
    }

    void requireData() {
        if (!exists()) {
            throw new StartException("There is no data in " + this);
        }
    }

    private void requireNoNodes(PostgresStore store) {
        store.roster().evictExpired();
        if (!store.shutOutFormerNodes()) {
            List<String> nodes = store.roster().view().members().stream()
                    .map(Roster.Member::url)
                    .toList();
            throw new StartException("Stop the nodes that use " + this + " first: " + String.join(", ", nodes)
                    + ". One that was killed counts for " + Roster.LEASE_MILLIS / 1_000 + " seconds more");
        }
    }

    @Override
    public String toString() {
        return database == null ? dataFolder.toAbsolutePath().normalize().toString() : database.toString();
    }
}
