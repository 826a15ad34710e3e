package io.khlong.internal.system.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.cloudwatch.model.CloudwatchModel;
import io.khlong.internal.cloudwatch.model.CloudwatchOperations;
import io.khlong.internal.firehose.model.FirehoseModel;
import io.khlong.internal.firehose.model.FirehoseOperations;
import io.khlong.internal.kinesis.model.KinesisModel;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.sns.model.SnsModel;
import io.khlong.internal.sns.model.SnsOperations;
import io.khlong.internal.sqs.model.SqsModel;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.sts.model.StsModel;
import io.khlong.internal.sts.model.StsOperations;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.TestServer;
import io.khlong.internal.triggers.model.TriggersOperations;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.shape.Member;
import java.lang.reflect.Field;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Walks every generated operation and every admin route, so that one that is added cannot be left open. */
class EveryRouteTest {
    @RegisterExtension
    static final TestServer SERVER = Keys.server();

    private static final String DENIED = "is not authorized to perform";

    /** In the name of each of the owner's resources. */
    private static final String MARK = "confidential";

    private static final Set<String> PUBLIC_PATHS = Set.of(
            "/_khlong/health",
            "/_khlong/health/live",
            "/health",
            "/_localstack/health",
            "/_khlong/sns/certificate.pem",
            "/SimpleNotificationService-*");

    private static final List<Call> CALLS = new ArrayList<>();
    private static String ownersResources;

    /** {@code namesOwner} is false for an operation that can only ever mean its caller's own account. */
    private record Call(String service, String name, Request request, boolean namesOwner) {
        String as(String keyId) {
            return request.signed(keyId, service).outcome();
        }
    }

    private static Request asOwner(String service, String target, String json) {
        return Request.json(SERVER.endpoint(), target, json).signed(Keys.OWNER, service);
    }

    private static Request sns(String form) {
        return Request.form(SERVER.endpoint(), form).signed(Keys.OWNER, "sns");
    }

    @BeforeAll
    static void makeTheOwnersResourcesAndACallOfEveryOperation() throws IllegalAccessException {
        String queueArn = "arn:aws:sqs:us-east-1:111111111111:" + MARK;
        String queue = asOwner("sqs", "AmazonSQS.CreateQueue", "{'QueueName':'" + MARK + "'}")
                .field("QueueUrl");
        String task = "{\"taskId\":\"" + UUID.randomUUID() + "\",\"sourceArn\":\"" + queueArn + "\"}";
        addCalls(SqsModel.SERVICE, SqsOperations.class, """
                QueueUrl '%s'
                QueueName '%s'
                QueueOwnerAWSAccountId '111111111111'
                SourceArn '%s'
                TaskHandle '%s'
                Label 'l'
                AWSAccountIds ['222222222222']
                Actions ['*']
                Attributes {}
                Tags {'k':'v'}
                TagKeys ['k']
                MessageBody 'm'
                ReceiptHandle '%s'
                VisibilityTimeout 1
                Entries [{'Id':'1','MessageBody':'m','ReceiptHandle':'r'}]
                """.formatted(
                queue, MARK, queueArn, Base64.getEncoder().encodeToString(task.getBytes(UTF_8)), receiptIn(queue)));

        String topic = sns("Action=CreateTopic&Name=" + MARK).field("TopicArn");
        String subscription = sns("Action=Subscribe&Protocol=sqs&TopicArn=" + topic + "&Endpoint=" + queueArn)
                .field("SubscriptionArn");
        String application = sns("Action=CreatePlatformApplication&Platform=GCM&Name=" + MARK
                        + "&Attributes.entry.1.key=PlatformCredential&Attributes.entry.1.value=c")
                .field("PlatformApplicationArn");
        String device = sns("Action=CreatePlatformEndpoint&Token=t&PlatformApplicationArn=" + application)
                .field("EndpointArn");
        addCalls(SnsModel.SERVICE, SnsOperations.class, """
                TopicArn =%1$s
                ResourceArn =%1$s
                SubscriptionArn =%2$s
                PlatformApplicationArn =%3$s
                EndpointArn =%4$s
                Name =other
                Platform =GCM
                Label =l
                AWSAccountId .member.1=222222222222
                ActionName .member.1=Publish
                AttributeName =DisplayName
                Attributes .entry.1.key=DisplayName&Attributes.entry.1.value=d
                attributes .entry.1.key=DefaultSMSType&attributes.entry.1.value=Promotional
                DataProtectionPolicy =
                Message =m
                PublishBatchRequestEntries .member.1.Id=1&PublishBatchRequestEntries.member.1.Message=m
                Protocol =sqs
                Endpoint =%5$s
                Tags .member.1.Key=k&Tags.member.1.Value=v
                TagKeys .member.1=k
                Token =t
                OneTimePassword =123456
                PhoneNumber =%%2B15555550100
                phoneNumber =%%2B15555550100
                """.formatted(
                        topic, subscription, application, device, queueArn));

        String stream = "arn:aws:kinesis:us-east-1:111111111111:stream/" + MARK;
        asOwner("kinesis", "Kinesis_20131202.CreateStream", "{'StreamName':'" + MARK + "','ShardCount':1}")
                .send();
        String consumer = asOwner(
                        "kinesis",
                        "Kinesis_20131202.RegisterStreamConsumer",
                        "{'StreamARN':'" + stream + "','ConsumerName':'c'}")
                .field("ConsumerARN");
        String iterator = asOwner(
                        "kinesis",
                        "Kinesis_20131202.GetShardIterator",
                        "{'StreamARN':'" + stream + "','ShardId':'shardId-000000000000','ShardIteratorType':'LATEST'}")
                .field("ShardIterator");
        String queued = stream + "-queued";
        asOwner("kinesis", "Kinesis_20131202.CreateStream", "{'StreamName':'" + MARK + "-queued'}")
                .send();
        String sources = "[{'StreamARN':'" + queued + "'}]";
        String streamQueue = asOwner(
                        "kinesis",
                        "Kinesis_20131202.CreateQueue",
                        "{'QueueName':'" + MARK + "','StreamConfigurationList':" + sources + "}")
                .field("QueueARN");
        addCalls(KinesisModel.SERVICE, KinesisOperations.class, """
                StreamARN '%1$s'
                ResourceARN '%1$s'
                ConsumerARN '%2$s'
                ShardIterator '%3$s'
                StreamName '%4$s'
                QueueARN '%5$s'
                StreamConfigurationList %6$s
                QueueName '%4$s'
                QueueAttributes {}
                Entries [{'ReceiptHandle':'r','VisibilityTimeoutSeconds':0}]
                ConsumerName 'c'
                ShardId 'shardId-000000000000'
                ShardToSplit 'shardId-000000000000'
                ShardToMerge 'shardId-000000000000'
                AdjacentShardToMerge 'shardId-000000000001'
                NewStartingHashKey '1'
                ShardIteratorType 'LATEST'
                StartingPosition {'Type':'LATEST'}
                Data 'AA=='
                PartitionKey 'k'
                Records [{'Data':'AA==','PartitionKey':'k'}]
                EncryptionType 'KMS'
                KeyId 'k'
                MaxRecordSizeInKiB 1024
                MinimumThroughputBillingCommitment {'Status':'DISABLED'}
                Policy '{}'
                RecordDistributionStrategy 'AUTO'
                RetentionPeriodHours 24
                ScalingType 'UNIFORM_SCALING'
                TargetShardCount 2
                ShardLevelMetrics ['ALL']
                StreamModeDetails {'StreamMode':'ON_DEMAND'}
                WarmThroughputMiBps 1
                Tags {'k':'v'}
                TagKeys ['k']
                """.formatted(
                        stream, consumer, iterator, MARK, streamQueue, sources));

        asOwner(
                        "firehose",
                        "Firehose_20150804.CreateDeliveryStream",
                        "{'DeliveryStreamName':'" + MARK
                                + "','S3DestinationConfiguration':{'BucketARN':'arn:aws:s3:::bucket','RoleARN':'arn:aws:iam::111111111111:role/r'}}")
                .field("DeliveryStreamARN");
        addCalls(FirehoseModel.SERVICE, FirehoseOperations.class, """
                DeliveryStreamName '%s'
                CurrentDeliveryStreamVersionId '1'
                DestinationId 'destinationId-000000000001'
                Record {'Data':'AA=='}
                Records [{'Data':'AA=='}]
                Tags [{'Key':'k'}]
                TagKeys ['k']
                """.formatted(MARK));
        addCalls(CloudwatchModel.SERVICE, CloudwatchOperations.class, """
                Namespace 'n'
                MetricData [{'MetricName':'m','Value':1}]
                """);
        asOwner(
                        "monitoring",
                        "GraniteServiceVersion20100801.PutMetricData",
                        "{'Namespace':'" + MARK + "','MetricData':[{'MetricName':'m','Value':1}]}")
                .send();
        // By the target with which the console names a REST operation.
        addCalls(new ServiceModel("lambda", "", "lambda", null, null), TriggersOperations.class, """
                UUID '%1$s'
                Resource 'arn:aws:lambda:us-east-1:111111111111:event-source-mapping:%1$s'
                FunctionName 'f'
                Tags {'k':'v'}
                TagKeys ['k']
                """.formatted(
                        UUID.randomUUID()));
        addCalls(StsModel.SERVICE, StsOperations.class, "");
        ownersResources = "?topicArn=" + topic + "&subscriptionArn=" + subscription + "&messageId=" + UUID.randomUUID()
                + "&arn=" + queueArn + "&QueueUrl=" + queue + "&phoneNumber=%2B15555550100&seconds=0";
    }

    private static String receiptIn(String queue) {
        asOwner("sqs", "AmazonSQS.SendMessage", "{'QueueUrl':'" + queue + "','MessageBody':'" + MARK + "'}")
                .field("MessageId");
        return asOwner("sqs", "AmazonSQS.ReceiveMessage", "{'QueueUrl':'" + queue + "'}")
                .field("ReceiptHandle");
    }

    /** Each line of the table is a member's name and its value. An input gets every member that it has. */
    private static void addCalls(ServiceModel service, Class<?> operations, String table)
            throws IllegalAccessException {
        Map<String, String> values = table.lines()
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(line -> line[0], line -> line[1]));
        for (Field constant : operations.getFields()) {
            Operation<?, ?> operation = (Operation<?, ?>) constant.get(null);
            List<String> members = operation.input().members().stream()
                    .map(Member::name)
                    .filter(values::containsKey)
                    .filter(member -> !(operation.name().equals("Publish") && member.equals("PhoneNumber")))
                    .toList();
            Request request = service.targetPrefix() == null
                    ? Request.form(
                            SERVER.endpoint(),
                            "Action=" + operation.name() + "&Version=" + service.apiVersion()
                                    + members.stream()
                                            .map(member -> "&" + member + values.get(member))
                                            .collect(Collectors.joining()))
                    : Request.json(
                            SERVER.endpoint(),
                            service.targetPrefix() + "." + operation.name(),
                            members.stream()
                                    .map(member -> "'" + member + "':" + values.get(member))
                                    .collect(Collectors.joining(",", "{", "}")));
            if (operation.name().startsWith("Create")) {
                // The stranger may create things, and they must not be taken for the owner's.
                request = request.withBody(new String(request.body(), UTF_8)
                        .replace('"' + MARK + '"', "\"other\"")
                        .getBytes(UTF_8));
            }
            boolean namesOwner = members.stream()
                    .anyMatch(member ->
                            member.equals("TaskHandle") || values.get(member).contains(Keys.OWNERS_ACCOUNT));
            CALLS.add(new Call(service.signingName(), operation.name(), request, namesOwner));
        }
    }

    @Test
    void noOperationIsReachableUnsignedButWithATokenThatWasSent() {
        assertThat(CALLS)
                .hasSizeGreaterThan(100)
                .allSatisfy(call -> assertThat(call.request().outcome())
                        .as(call.name())
                        .contains(
                                switch (call.name()) {
                                    case "ConfirmSubscription" -> "Invalid parameter: Token";
                                    case "Unsubscribe" -> DENIED;
                                    default -> "MissingAuthenticationToken";
                                }));
    }

    @Test
    void everyOperationAnswersToTheKeysPolicy() {
        assertThat(CALLS)
                .filteredOn(call ->
                        !Set.of("ConfirmSubscription", "GetCallerIdentity").contains(call.name()))
                .allSatisfy(call ->
                        assertThat(call.as(Keys.POWERLESS)).as(call.name()).contains(DENIED));
    }

    @Test
    void noOperationReachesAnotherAccount() {
        assertThat(CALLS)
                .filteredOn(call -> !call.name().equals("ConfirmSubscription"))
                .allSatisfy(call -> {
                    if (call.namesOwner()) {
                        assertThat(call.as(Keys.STRANGER)).as(call.name()).contains(DENIED);
                    } else {
                        assertThat(call.as(Keys.STRANGER))
                                .as(call.name())
                                .doesNotContain(Keys.OWNERS_ACCOUNT)
                                .doesNotStartWith("5");
                    }
                });
        assertThat(asOwner(
                                "firehose",
                                "Firehose_20150804.ListTagsForDeliveryStream",
                                "{'DeliveryStreamName':'" + MARK + "'}")
                        .outcome())
                .startsWith("200 ")
                .contains("\"Tags\":[]");
    }

    @Test
    void noAdminRouteIsOpenButThoseThatArePublicByDesign() {
        assertThat(SERVER.adminRoutes()).isNotEmpty().allSatisfy(route -> {
            if (route.access() == AdminRoute.Access.PUBLIC) {
                assertThat(route.path()).isIn(PUBLIC_PATHS);
                return;
            }
            HttpResponse<String> unsigned = requestFor(route, "").send();
            assertThat(unsigned.statusCode()).as(route.path()).isEqualTo(401);
            assertThat(unsigned.headers().firstValue("WWW-Authenticate"))
                    .hasValueSatisfying(value -> assertThat(value).startsWith("Basic "));
            assertThat(requestFor(route, "")
                            .with("Authorization", Keys.basic(Keys.OWNER, "wrong"))
                            .outcome())
                    .startsWith("401 ");
            assertThat(requestFor(route, "")
                            .with("Authorization", Keys.basic("nobody", ""))
                            .outcome())
                    .startsWith("401 ");
            assertThat(requestFor(route, "").signed(Keys.POWERLESS, "khlong").outcome())
                    .startsWith("403 ");
        });
    }

    @Test
    void noAdminRouteShowsOrControlsAnotherAccount() {
        assertThat(SERVER.adminRoutes())
                .filteredOn(route -> route.access() != AdminRoute.Access.PUBLIC)
                .allSatisfy(route -> {
                    for (String query : List.of("", "?account=" + Keys.OWNERS_ACCOUNT, ownersResources)) {
                        String outcome = requestFor(route, query)
                                .signed(Keys.STRANGER, "khlong")
                                .outcome();
                        assertThat(outcome)
                                .as(route.path() + query)
                                .doesNotContain(MARK)
                                .doesNotStartWith("5");
                        if (route.access() == AdminRoute.Access.SERVER) {
                            assertThat(outcome).startsWith("403 ");
                        }
                    }
                });
    }

    @Test
    void theOwnerReachesItsOwnRoutesBySignatureOrPassword() {
        Request history = Request.of("GET", SERVER.endpoint() + "/_khlong/sns/history" + ownersResources);
        Request list =
                Request.json(SERVER.endpoint(), "AmazonSQS.ListQueues", "{}").withUrl(url -> url + "_khlong/aws");
        String password = Keys.basic(Keys.OWNER, Keys.SECRET);

        assertThat(history.signed(Keys.OWNER, "sns").outcome()).startsWith("200 ");
        assertThat(history.with("Authorization", password).outcome()).startsWith("200 ");
        assertThat(history.signed(Keys.STRANGER, "sns").outcome()).startsWith("403 ");
        assertThat(list.with("Authorization", password).outcome()).contains(MARK);
        assertThat(list.with("Authorization", password)
                        .with("Origin", "https://other.example")
                        .outcome())
                .startsWith("403 ");
        assertThat(list.with("Authorization", Keys.basic(Keys.POWERLESS, Keys.SECRET))
                        .outcome())
                .contains(DENIED);
        assertThat(list.with("Authorization", Keys.basic(Keys.STRANGER, Keys.SECRET))
                        .with("X-Khlong-Account", Keys.OWNERS_ACCOUNT)
                        .outcome())
                .startsWith("200 ")
                .doesNotContain(MARK);
        assertThat(list.outcome()).contains("MissingAuthenticationToken");
    }

    private static Request requestFor(AdminRoute route, String query) {
        return Request.of(
                route.method().replace(AdminRoute.ANY_METHOD, "GET"),
                SERVER.endpoint() + route.path().replace("*", "") + query);
    }
}
