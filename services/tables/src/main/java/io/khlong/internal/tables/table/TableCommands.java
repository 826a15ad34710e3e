package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.settings.KeySchema;
import io.khlong.internal.tables.settings.SettingsChange;
import io.khlong.internal.tables.settings.TableSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The commands on a table as a whole. */
public final class TableCommands {
    private TableCommands() {}

    public record Create(KeySchema keys, SettingsChange settings, Map<String, String> tags)
            implements Command<TableMachine, TableInfo> {
        @Override
        public TableInfo run(TableMachine machine, Turn turn) {
            return machine.create(
                            turn, settings.applyTo(TableSettings.withOnly(keys), turn.now()), tagged(Tags.NONE, tags))
                    .info();
        }
    }

    public record Describe() implements Command<TableMachine, TableInfo> {
        @Override
        public TableInfo run(TableMachine machine, Turn turn) {
            return machine.resource().info();
        }
    }

    /** The table just before and just after a change. */
    public record Changed(TableInfo before, TableInfo after) {}

    public record Change(SettingsChange change) implements Command<TableMachine, Changed> {
        @Override
        public Changed run(TableMachine machine, Turn turn) {
            Table table = machine.resource();
            TableInfo before = table.info();
            TableSettings settings = change.applyTo(table.settings(), turn.now());
            if (!change.createdIndexes().isEmpty()) {
                turn.requireSpace();
            }
            table.change(turn, settings, table.tags());
            return new Changed(before, table.info());
        }
    }

    /** Replies with the table as it was, or with nothing if it was set aside. */
    public record Delete() implements Command<TableMachine, Optional<TableInfo>> {
        @Override
        public Optional<TableInfo> run(TableMachine machine, Turn turn) {
            TableInfo info = machine.resource().info();
            if (info.settings().deletionProtection()) {
                throw TableError.VALIDATION.because(
                        "Resource cannot be deleted as it is currently protected against deletion. Disable deletion protection first.");
            }
            machine.reset(turn);
            return Optional.of(info);
        }

        @Override
        public Optional<TableInfo> runSetAside(SetAside resource, Turn turn) {
            resource.erase(turn);
            return Optional.empty();
        }
    }

    public record SetTimeToLive(String attribute, boolean enabled) implements Command<TableMachine, Done> {
        @Override
        public Done run(TableMachine machine, Turn turn) {
            Table table = machine.resource();
            String current = table.items.timeToLive();
            if (current != null && !current.equals(attribute)) {
                throw TableError.VALIDATION.because(
                        "TimeToLive is active on a different AttributeName: current AttributeName is " + current);
            }
            if (enabled == (current != null)) {
                throw TableError.VALIDATION.because("TimeToLive is already " + (enabled ? "enabled" : "disabled"));
            }
            table.setTimeToLive(turn, enabled ? attribute : null);
            return Done.DONE;
        }
    }

    public record Retag(Map<String, String> added, List<String> removed) implements Command<TableMachine, Done> {
        @Override
        public Done run(TableMachine machine, Turn turn) {
            Table table = machine.resource();
            table.change(turn, table.settings(), tagged(table.tags().without(removed), added));
            return Done.DONE;
        }
    }

    private static Tags tagged(Tags tags, Map<String, String> added) {
        return tags.with(added, (fault, message) -> TableError.VALIDATION.because(message));
    }
}
