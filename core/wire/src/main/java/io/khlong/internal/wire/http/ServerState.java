package io.khlong.internal.wire.http;

import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.admission.Capacity;
import io.khlong.internal.wire.admission.ConnectionLimit;
import io.khlong.internal.wire.admission.ReplyBudget;
import io.khlong.internal.wire.admission.RequestAllowance;
import io.khlong.internal.wire.admission.UnreadReplies;
import org.jspecify.annotations.Nullable;

/** What all the connections of one server share. */
record ServerState(
        HttpHandler handler,
        @Nullable Tls tls,
        ConnectionLimit sockets,
        ConnectionLimit slots,
        RequestAllowance held,
        BodyBudget bodies,
        BodyBudget bodyParts,
        ReplyBudget replies,
        BodyBudget streamedParts,
        UnreadReplies unread,
        Connections connections) {

    static ServerState of(HttpHandler handler, @Nullable Tls tls, Capacity capacity) {
        return new ServerState(
                handler,
                tls,
                new ConnectionLimit(capacity.sockets()),
                new ConnectionLimit(capacity.slots()),
                new RequestAllowance(capacity.heldBytes()),
                new BodyBudget(capacity.largeBodyBytes()),
                new BodyBudget(capacity.largeBodyBytes()),
                new ReplyBudget(capacity.largeBodyBytes()),
                new BodyBudget(4 * capacity.largeBodyBytes()),
                new UnreadReplies(capacity.unreadBytes()),
                new Connections());
    }
}
