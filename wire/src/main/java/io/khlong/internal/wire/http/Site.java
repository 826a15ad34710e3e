package io.khlong.internal.wire.http;

/** What all the connections of one server share. */
record Site(HttpHandler handler, BodyBudget bodies, ReplyBudget replies, BodyBudget streamedParts) {}
