package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.model.AbortIncompleteMultipartUpload;
import io.khlong.internal.buckets.model.LifecycleExpiration;
import io.khlong.internal.buckets.model.LifecycleRule;
import io.khlong.internal.buckets.model.LifecycleRuleAndOperator;
import io.khlong.internal.buckets.model.LifecycleRuleFilter;
import io.khlong.internal.buckets.model.Tag;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.wire.aws.RestService;
import io.khlong.internal.wire.shape.TextMembers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a lifecycle configuration, and reduces it to the rules that a bucket applies. */
final class LifecycleRules {
    private static final int MAX_RULES = 1_000;

    private LifecycleRules() {}

    /** Gives an id to each rule that has none. */
    static List<LifecycleRule> named(List<LifecycleRule> rules) {
        if (rules.size() > MAX_RULES) {
            throw BucketError.INVALID_REQUEST.because(
                    "A lifecycle configuration can have at most " + MAX_RULES + " rules.");
        }
        Set<String> ids = new HashSet<>();
        List<LifecycleRule> named = new ArrayList<>();
        for (LifecycleRule rule : rules) {
            String id = NotificationOperations.idOr(rule.id());

            if (!ids.add(id)) {
                throw BucketError.invalidArgument(
                        "Rule ID must be unique. Found same ID for more than one rule", "ID", id);
            }
            named.add(rule.toBuilder().id(id).build());
        }
        return named;
    }

    /** It checks the others too. */
    static List<ExpiryRule> enabled(List<LifecycleRule> rules) {
        List<ExpiryRule> enabled = new ArrayList<>();
        for (LifecycleRule rule : rules) {
            ExpiryRule checked = read(rule);
            if (rule.status().equals("Enabled")) {
                enabled.add(checked);
            }
        }
        return enabled;
    }

    private static ExpiryRule read(LifecycleRule rule) {
        if (rule.transitions() != null) {
            throw BucketError.unsupported("a lifecycle rule's Transition");
        }
        LifecycleExpiration expiration = requireNonNullElse(
                rule.expiration(), LifecycleExpiration.builder().build());
        if (rule.noncurrentVersionExpiration() != null
                || rule.noncurrentVersionTransitions() != null
                || Boolean.TRUE.equals(expiration.expiredObjectDeleteMarker())) {
            throw BucketError.unsupported(
                    "versioning, and so a lifecycle rule for noncurrent versions or delete markers");
        }
        AbortIncompleteMultipartUpload abort = rule.abortIncompleteMultipartUpload();
        Instant date = expiration.date();
        if (rule.expiration() == null && abort == null) {
            throw BucketError.INVALID_REQUEST.because("At least one action needs to be specified in a rule");
        }
        if ((date != null && expiration.days() != null) || (rule.filter() == null) == (rule.prefix() == null)) {
            throw RestService.malformedXml();
        }
        if (date != null && (date.getEpochSecond() % 86_400 != 0 || Math.abs(date.getEpochSecond()) > 1L << 40)) {
            throw BucketError.invalidArgument("'Date' must be at midnight GMT", "Date", date);
        }
        LifecycleRuleAndOperator filter = filterOf(rule);
        return new ExpiryRule(
                requireNonNull(rule.id()),
                requireNonNullElse(filter.prefix(), ""),
                TagSets.ofObject(requireNonNullElse(filter.tags(), List.of())),
                requireNonNullElse(filter.objectSizeGreaterThan(), -1L),
                requireNonNullElse(filter.objectSizeLessThan(), Long.MAX_VALUE),
                positive(expiration.days(), "Days", "Expiration"),
                date == null ? Machine.NEVER : date.toEpochMilli(),
                abort == null
                        ? 0
                        : positive(
                                requireNonNullElse(abort.daysAfterInitiation(), 0),
                                "DaysAfterInitiation",
                                "AbortIncompleteMultipartUpload"));
    }

    /** All the forms of a filter, as the one that has every condition. */
    private static LifecycleRuleAndOperator filterOf(LifecycleRule rule) {
        LifecycleRuleFilter filter = rule.filter();
        if (filter == null) {
            return LifecycleRuleAndOperator.builder().prefix(rule.prefix()).build();
        }
        List<Object> conditions = new ArrayList<>();
        TextMembers.forEach(LifecycleRuleFilter.SHAPE, filter, (member, value) -> conditions.add(value));
        if (conditions.size() > 1) {
            throw RestService.malformedXml();
        }
        Tag tag = filter.tag();
        return requireNonNullElse(
                filter.and(),
                new LifecycleRuleAndOperator(
                        filter.prefix(),
                        tag == null ? null : List.of(tag),
                        filter.objectSizeGreaterThan(),
                        filter.objectSizeLessThan()));
    }

    private static int positive(@Nullable Integer days, String name, String action) {
        if (days != null && days <= 0) {
            throw BucketError.invalidArgument(
                    "'" + name + "' for " + action + " action must be a positive integer", name, days);
        }
        return requireNonNullElse(days, 0);
    }
}
