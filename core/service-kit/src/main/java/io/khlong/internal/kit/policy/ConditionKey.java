package io.khlong.internal.kit.policy;

import io.khlong.internal.kit.Arn;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The condition keys that a request can have a value for. */
public enum ConditionKey {
    SOURCE_ARN("aws:SourceArn"),
    SOURCE_ACCOUNT("aws:SourceAccount"),
    SOURCE_OWNER("aws:SourceOwner"),
    SOURCE_IP("aws:SourceIp"),
    SECURE_TRANSPORT("aws:SecureTransport"),
    PRINCIPAL_ARN("aws:PrincipalArn"),
    PRINCIPAL_ACCOUNT("aws:PrincipalAccount"),
    PRINCIPAL_IS_SERVICE("aws:PrincipalIsAWSService"),
    PRINCIPAL_SERVICE_NAME("aws:PrincipalServiceName"),
    VIA_SERVICE("aws:ViaAWSService"),
    USER_NAME("aws:username"),
    USER_ID("aws:userid"),
    REQUESTED_REGION("aws:RequestedRegion"),
    RESOURCE_ACCOUNT("aws:ResourceAccount"),
    CURRENT_TIME("aws:CurrentTime"),
    EPOCH_TIME("aws:EpochTime"),
    SNS_PROTOCOL("sns:Protocol"),
    SNS_ENDPOINT("sns:Endpoint"),
    S3_PREFIX("s3:prefix"),
    S3_DELIMITER("s3:delimiter"),
    S3_ACL("s3:x-amz-acl"),
    S3_ENCRYPTION("s3:x-amz-server-side-encryption"),
    CLOUDWATCH_NAMESPACE("cloudwatch:namespace");

    final String text;

    ConditionKey(String text) {
        this.text = text;
    }

    public static @Nullable ConditionKey named(String name) {
        return Arrays.stream(values())
                .filter(key -> key.text.equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    /** Null if the attempt has no such value. */
    @Nullable
    String valueIn(AccessRequest attempt) {
        Principal who = attempt.principal();
        Principal.Key key = who instanceof Principal.Key client ? client : null;
        Arn source = who instanceof Principal.Service service ? service.source() : null;
        return switch (this) {
            case SOURCE_ARN -> source == null ? null : source.toString();
            case SOURCE_ACCOUNT, SOURCE_OWNER -> source == null ? null : source.account();
            case SOURCE_IP -> key == null ? null : key.sourceIp();
            // What happens inside the server crosses no network.
            case SECURE_TRANSPORT -> String.valueOf(key == null || key.secure());
            case PRINCIPAL_ARN ->
                key == null
                        ? (who.account() == null ? null : who.name())
                        : Arn.ofUser(key.account(), regionOf(attempt, key), key.id());
            case PRINCIPAL_ACCOUNT -> who.account();
            case PRINCIPAL_IS_SERVICE -> String.valueOf(source != null);
            case PRINCIPAL_SERVICE_NAME -> source == null ? null : who.name();
            case VIA_SERVICE -> String.valueOf(who instanceof Principal.Account);
            case USER_NAME, USER_ID -> key == null ? null : key.id();
            case REQUESTED_REGION -> key == null ? partOfResource(attempt, Arn::region, null) : regionOf(attempt, key);
            case RESOURCE_ACCOUNT -> partOfResource(attempt, Arn::account, who.account());
            case CURRENT_TIME -> Instant.ofEpochMilli(attempt.at()).toString();
            case EPOCH_TIME -> Long.toString(attempt.at() / 1000);
            case SNS_PROTOCOL, SNS_ENDPOINT, S3_PREFIX, S3_DELIMITER, S3_ACL, S3_ENCRYPTION, CLOUDWATCH_NAMESPACE ->
                attempt.facts().get(this);
        };
    }

    /** A client can sign for one region and name a resource in another, so the resource's region is what counts. */
    private static String regionOf(AccessRequest attempt, Principal.Key key) {
        String named = partOfResource(attempt, Arn::region, null);
        return named == null || named.isEmpty() ? key.region() : named;
    }

    private static @Nullable String partOfResource(
            AccessRequest attempt, Function<Arn, String> part, @Nullable String otherwise) {
        Arn resource = Arn.parse(attempt.resource());
        return resource == null ? otherwise : part.apply(resource);
    }
}
