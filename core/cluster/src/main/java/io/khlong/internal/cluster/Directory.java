package io.khlong.internal.cluster;

import io.khlong.internal.engine.runtime.Peers;
import io.khlong.internal.engine.store.Roster;
import io.khlong.internal.engine.store.Store;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What this node last learnt from the roster. The coordinator's thread changes it, and any thread may read it. */
final class Directory {
    private final Roster roster;
    private NodeIdentity identity;
    private final LongSupplier monotonicMillis;
    private final Consumer<Set<Long>> onMembersChanged;
    private volatile Membership membership;
    private volatile Set<Long> memberIds = Set.of();
    private volatile List<Roster.Member> members = List.of();
    private volatile List<Optional<Roster.Member>> owners = Collections.nCopies(Store.PARTITIONS, Optional.empty());
    final StoreClock clock;

    Directory(
            Roster roster, NodeIdentity identity, LongSupplier monotonicMillis, Consumer<Set<Long>> onMembersChanged) {
        this.roster = roster;
        this.identity = identity;
        this.monotonicMillis = monotonicMillis;
        this.onMembersChanged = onMembersChanged;
        this.membership = new Membership(0, monotonicMillis);
        this.clock = new StoreClock(monotonicMillis, System.currentTimeMillis());
    }

    long monotonicMillis() {
        return monotonicMillis.getAsLong();
    }

    int members() {
        return memberIds.size();
    }

    List<Peers.Member> describeMembers() {
        return members.stream()
                .map(member -> new Peers.Member(
                        member.url(),
                        member.id() == membership.nodeId,
                        member.willing() && !member.expired(),
                        owners.stream()
                                .flatMap(Optional::stream)
                                .filter(owner -> owner.id() == member.id())
                                .count()))
                .toList();
    }

    Membership membership() {
        return membership;
    }

    /** Begins a new membership, or returns why it cannot. */
    @Nullable
    String tryToJoin() {
        OptionalLong id =
                roster.join(identity.url(), identity.sole(), identity.settings().encode());
        String refusal;
        if (id.isEmpty()) {
            refusal = identity.sole()
                    ? "A node with --test-controls cannot be part of a cluster, and another node is using this database"
                    : "A node with --test-controls is using this database, and it cannot be part of a cluster";
        } else {
            // Of two that join at once, the later one sees the other. It is given no partition before it has renewed.
            refusal = conflict();
            if (refusal == null) {
                membership = new Membership(id.getAsLong(), monotonicMillis);
                return null;
            }
            roster.leave(0);
        }
        // The node that is in the way may be dead, with no member left to evict it.
        roster.evictExpired();
        return refusal;
    }

    /** Returns the URLs of the members that now differ from this node, each with the difference. */
    Map<String, String> changeSettings(NodeIdentity.Settings settings) {
        identity = new NodeIdentity(identity.url(), identity.sole(), settings);
        Map<String, String> differences = new TreeMap<>();
        roster.changeSettings(settings.encode()).forEach((url, theirs) -> {
            String conflict = settings.conflictWith(theirs);
            if (conflict != null) {
                differences.put(url, conflict);
            }
        });
        return differences;
    }

    private @Nullable String conflict() {
        for (Map.Entry<String, String> other : roster.settingsOfEarlierMembers().entrySet()) {
            String conflict = identity.settings().conflictWith(other.getValue());
            if (conflict != null) {
                return "This node cannot join the one at " + other.getKey() + ", because " + conflict;
            }
        }
        return null;
    }

    /** Empty if the partition is free, or this node's own. */
    Optional<Roster.Member> otherOwnerOf(int partition) {
        return owners.get(partition).filter(owner -> owner.id() != membership.nodeId);
    }

    Roster.View refresh() {
        long askedAt = monotonicMillis();
        Roster.View latest = roster.view();
        clock.agreeWith(latest.storeMillis(), askedAt);
        owners = IntStream.range(0, Store.PARTITIONS).mapToObj(latest::ownerOf).toList();
        members = latest.members();
        Set<Long> ids = latest.members().stream().map(Roster.Member::id).collect(Collectors.toSet());
        if (!ids.equals(memberIds)) {
            memberIds = ids;
            onMembersChanged.accept(ids);
        }
        return latest;
    }
}
