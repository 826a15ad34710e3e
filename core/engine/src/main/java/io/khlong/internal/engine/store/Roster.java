package io.khlong.internal.engine.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The record of a cluster that a shared store keeps: its nodes, and the owner of each partition. One thread at a time
 * calls it for its own node. Calls block, and throw {@link StoreException} on failure, when they may yet take effect.
 */
public interface Roster {
    /** How long a node stays after it joined or renewed, on the store's clock. */
    long LEASE_MILLIS = 5_000;

    /**
     * A node. Its id is never used again, so a node that is gone stays gone.
     *
     * @param willing whether it takes partitions, which it does not until a renewal says so
     */
    record Member(long id, String url, boolean willing, boolean expired) {}

    /** A partition's owner, which counts only if it is a member. */
    record Title(long owner, long epoch) {}

    /** Gives a partition to a node, provided that it still has this epoch. */
    record Transfer(int partition, long epoch, long to) {}

    /**
     * All of it at one moment.
     *
     * @param titles by partition
     * @param notBefore the latest time that the former owner of any partition can have seen
     * @param storeMillis the store's clock
     */
    record View(List<Member> members, List<Title> titles, long notBefore, long storeMillis) {
        public Optional<Member> ownerOf(int partition) {
            long owner = titles.get(partition).owner();
            return members.stream().filter(member -> member.id() == owner).findAny();
        }
    }

    /** What nodes prove to each other that they know. */
    byte[] secret();

    View view();

    /** Returns this node's new id, or nothing if it or a present member must be the {@code sole} one. */
    OptionalLong join(String url, boolean sole, String settings);

    /** By URL, of those that joined before this node and gave any. */
    Map<String, String> settingsOfEarlierMembers();

    /** Replaces the settings that this node joined with, and returns the other members' by URL. */
    Map<String, String> changeSettings(String settings);

    /**
     * Extends the lease, and returns false if this node has been evicted.
     *
     * @param horizon the latest time that this node can see under the new lease
     */
    boolean renew(long horizon, boolean willing);

    void evictExpired();

    /** The caller has stopped serving these partitions, and saw no time after {@code notBefore}. */
    void assign(List<Transfer> transfers, long notBefore);

    /** Frees whatever this node still owns. As {@link #assign}, it has stopped serving. */
    void leave(long notBefore);
}
