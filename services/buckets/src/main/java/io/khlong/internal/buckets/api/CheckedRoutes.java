package io.khlong.internal.buckets.api;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.TextMembers;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds operations behind one check of the members that many share, so that none is silently ignored. */
record CheckedRoutes(Routes routes) {
    /** The second changes nothing, since a bucket's owner owns all of its objects. */
    private static final Set<String> PRIVATE_ACLS = Set.of("private", "bucket-owner-full-control");

    <I, O> void add(Operation<I, O> operation, Routes.Handler<I, O> handler) {
        routes.add(operation, (input, request) -> {
            TextMembers.forEach(operation.input(), input, CheckedRoutes::check);
            return handler.handle(input, request);
        });
    }

    static void checkVersion(@Nullable String id) {
        if (id != null && !id.equals("null")) {
            throw BucketError.invalidArgument("Invalid version id specified", "versionId", id);
        }
    }

    private static void check(Member<?> member, Object value) {
        String name = member.name();
        switch (name) {
            case "Key" -> StoredObject.checkKey((String) value);
            case "VersionId" -> checkVersion((String) value);
            case "ACL" ->
                refuseUnless(PRIVATE_ACLS.contains((String) value), "ACLs other than private, such as " + value);
            case "ObjectOwnership" ->
                refuseUnless(value.equals("BucketOwnerEnforced"), "ACLs, which " + value + " would turn on");
            case "WebsiteRedirectLocation" -> throw BucketError.unsupported("websites, and so " + member.queryName());
            case "MFA" -> throw BucketError.unsupported("versioning, and so " + member.queryName());
            case "WriteOffsetBytes" -> throw BucketError.unsupported("appending, with " + member.queryName());
            case "BucketNamespace" -> refuseUnless(value.equals("global"), "the bucket namespace " + value);
            case "IfMatchLastModifiedTime", "IfMatchSize", "IfMatchInitiatedTime" ->
                throw BucketError.NOT_IMPLEMENTED.about("Header", member.queryName());
            default -> {
                if (name.startsWith("Grant")) {
                    throw BucketError.unsupported("ACLs other than private, and so " + member.queryName());
                } else if (name.contains("SSECustomer")) {
                    throw BucketError.unsupported("SSE-C, and so " + member.queryName());
                } else if (name.startsWith("ObjectLock") && !value.equals(false)) {
                    throw BucketError.unsupported("Object Lock, and so " + member.queryName());
                } else if (name.startsWith("ChecksumXXHASH")) {
                    throw BucketError.unsupported(member.queryName());
                }
            }
        }
    }

    private static void refuseUnless(boolean supported, String feature) {
        if (!supported) {
            throw BucketError.unsupported(feature);
        }
    }
}
