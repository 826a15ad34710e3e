package io.khlong.internal.kit.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.Arn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest {
    private static final String ACCOUNT = "111111111111";
    private static final String QUEUE = "arn:aws:sqs:us-east-1:111111111111:orders";
    private static final Principal ALICE = new Principal.Key(ACCOUNT, "alice", "us-east-1", "10.0.0.7", false);
    private static final Principal TOPIC = new Principal.Service(new Arn("sns", "us-east-1", ACCOUNT, "events"));
    private static final String ALLOW_ALL = "{'Effect': 'Allow', 'Principal': '*', 'Action': '*', 'Resource': '*'}";

    private static Policy policy(String... statements) {
        return Policy.ofResource(
                ("{'Version': '2012-10-17', 'Statement': [" + String.join(",", statements) + "]}").replace('\'', '"'));
    }

    private static Policy.Verdict judge(Principal who, String... statements) {
        return policy(statements).judge(new AccessRequest(who, "sqs:SendMessage", QUEUE, 0));
    }

    @Test
    void aDenialBeatsAnAllowanceInEitherOrder() {
        String deny = ALLOW_ALL.replace("Allow", "Deny");

        assertThat(judge(ALICE, ALLOW_ALL, deny)).isEqualTo(Policy.Verdict.DENIED);
        assertThat(judge(ALICE, deny, ALLOW_ALL)).isEqualTo(Policy.Verdict.DENIED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'Principal': {'AWS': 'arn:aws:iam::111111111111:user/alice'}, 'Action': 'sqs:SendMessage', 'Resource': '*' | ALLOWED
            'Principal': {'AWS': 'arn:aws:iam::111111111111:user/bob'}, 'Action': '*', 'Resource': '*'                 | SILENT
            'Principal': {'AWS': '111111111111'}, 'Action': '*', 'Resource': '*'                                       | ALLOWED_TO_ACCOUNT
            'Principal': {'AWS': '222222222222'}, 'Action': '*', 'Resource': '*'                                       | SILENT
            'Principal': '*', 'Action': 'SQS:send*', 'Resource': 'arn:aws:sqs:*:*:order?'                              | ALLOWED
            'Principal': '*', 'Action': '*', 'Resource': 'arn:aws:sqs:*:*:Orders'                                      | SILENT
            'Principal': '*', 'NotAction': 'sqs:SendMessage', 'Resource': '*'                                          | SILENT
            'Principal': '*', 'NotAction': 'sqs:PurgeQueue', 'Resource': '*'                                           | ALLOWED
            """)
    void aStatementAppliesByItsPrincipalActionAndResource(String elements, Policy.Verdict verdict) {
        assertThat(judge(ALICE, "{'Effect': 'Allow', " + elements + "}")).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'IpAddress': {'aws:SourceIp': '10.0.0.0/24'}}                   | true  | false
            {'NotIpAddress': {'aws:SourceIp': '10.0.0.0/24'}}                | false | true
            {'ArnLike': {'aws:SourceArn': 'arn:aws:sns:*:*:ev*'}}            | false | true
            {'StringEquals': {'aws:SourceVpc': 'vpc-1'}}                     | false | false
            {'StringEqualsIfExists': {'aws:SourceVpc': 'vpc-1'}}             | true  | true
            {'Null': {'aws:SourceArn': 'true'}}                              | true  | false
            """)
    void aConditionOnAMissingKeyFailsUnlessItIsNegatedOrOptional(String condition, boolean forKey, boolean forTopic) {
        String statement = ALLOW_ALL.replace("}", ", 'Condition': " + condition + "}");

        assertThat(judge(ALICE, statement).allows()).isEqualTo(forKey);
        assertThat(judge(TOPIC, statement).allows()).isEqualTo(forTopic);
    }

    @Test
    void whatCannotBeEvaluatedAllowsNothingAndStillDenies() {
        String unreadable = ALLOW_ALL.replace("}", ", 'Condition': {'Resembles': {'aws:SourceIp': 'x'}}}");

        assertThat(policy(unreadable).fault()).contains("Resembles");
        assertThat(judge(ALICE, unreadable)).isEqualTo(Policy.Verdict.SILENT);
        assertThat(judge(ALICE, ALLOW_ALL, unreadable.replace("Allow", "Deny"))).isEqualTo(Policy.Verdict.DENIED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dynamodb:LeadingKeys", "s3:ExistingObjectTag/open", "lambda:FunctionArn"})
    void aKeyThatOnlyAwsWouldSupplyIsAFault(String key) {
        Policy policy = Policy.ofIdentity("""
                {"Statement": {"Effect": "Allow", "Action": "*", "Resource": "*",
                  "Condition": {"ForAllValues:StringEquals": {"%s": ["alice"]}}}}""".formatted(key));

        assertThat(policy.fault()).contains(key);
    }
}
