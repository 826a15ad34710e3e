package io.khlong.internal.cluster;

/** What nodes must have in common to work together. */
public final class NodeProtocol {
    /** Raise it for a change that nodes of the last release could not live with. An upgrade then needs all nodes stopped. */
    public static final int VERSION = 2;

    private NodeProtocol() {}
}
