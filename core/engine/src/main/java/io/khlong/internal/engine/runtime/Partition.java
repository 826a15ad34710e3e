package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The machines of one partition during one epoch. After any doubt it is discarded whole, and a new one is loaded. */
final class Partition {
    final int number;
    final long epoch;
    final Lease lease;
    final Recovery recovery;

    private final Worker worker;
    private final Map<Address, Host> hosts = new HashMap<>();
    private @Nullable PartitionCommit filling;
    private List<Write> syncing = List.of();
    private @Nullable CompletableFuture<Done> departure;
    private boolean discarded;

    Partition(Worker worker, int number, long epoch, Lease lease) {
        this.lease = lease;
        this.worker = worker;
        this.number = number;
        this.epoch = epoch;
        this.recovery = new Recovery(worker, this);
    }

    void adopt(List<Roots.Restored> machines) {
        List<Host> adopted = machines.stream()
                .map(each -> newHost(each.address(), each.machine()))
                .toList();
        for (int i = 0; i < adopted.size(); i++) {
            recovery.resume(adopted.get(i), machines.get(i));
        }
    }

    Host host(Address address) {
        Host host = hosts.get(address);
        return host == null ? newHost(address, worker.vacantMachine(address)) : host;
    }

    Host newHost(Address address, Machine machine) {
        Host host = new Host(worker, this, address, machine);
        hosts.put(address, host);
        return host;
    }

    /** The batch that is filling. Asking for it makes sure that a commit follows. */
    PartitionCommit batch() {
        if (filling == null) {
            filling = new PartitionCommit(this);
            worker.commits.include(filling);
        }
        return filling;
    }

    /** Has the machines save, and closes the batch to further writes. */
    void seal(PartitionCommit batch) {
        // By index, since a caller that is told of a failed save can submit more at once.
        for (int i = 0; i < batch.parts.size(); i++) {
            Host host = batch.parts.get(i).host;
            host.saveForCommit();
            if (host.isDisposable() && hosts.remove(host.address, host)) {
                host.retire(unavailable());
            }
        }
        batch.seal();
        filling = null;
        syncing = batch.writes;
    }

    void synced() {
        syncing = List.of();
    }

    /** A copy, oldest first, which another thread may read. */
    List<Write> uncommittedWrites() {
        List<Write> writes = new ArrayList<>(syncing);
        if (filling != null) {
            filling.parts.forEach(part -> writes.addAll(part.writes));
        }
        return writes;
    }

    void wakeParkedCalls() {
        List.copyOf(hosts.values()).forEach(Host::wakeParkedCalls);
    }

    void addStoredBytesTo(Map<String, Long> byAccount) {
        hosts.values().forEach(host -> host.addStoredBytesTo(byAccount));
    }

    Stream<Address> addresses() {
        return hosts.values().stream().filter(host -> !host.isVacant()).map(host -> host.address);
    }

    /** Ends every wait, and runs the action once the commands in progress have been answered. */
    CompletableFuture<Done> leave(Runnable whenIdle) {
        if (departure != null) {
            return departure;
        }
        CompletableFuture<Done> gone = new CompletableFuture<>();
        departure = gone;
        wakeParkedCalls();
        var unused = Probe.sendTo(hosts.values())
                .whenCompleteAsync(
                        (done, failure) -> {
                            whenIdle.run();
                            gone.complete(Done.DONE);
                        },
                        worker.loop);
        return gone;
    }

    boolean isLeaving() {
        return departure != null;
    }

    boolean isDiscarded() {
        return discarded;
    }

    /** Fails everything that has not been handed to the store. */
    void discard() {
        discarded = true;
        hosts.values().forEach(host -> host.retire(unavailable()));
        if (filling != null) {
            filling.failed(unavailable());
        }
    }

    static UnavailableException unavailable() {
        return new UnavailableException("The resource is being loaded again from the store. Please retry.");
    }
}
