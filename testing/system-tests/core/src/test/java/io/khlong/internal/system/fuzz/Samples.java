package io.khlong.internal.system.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.firehose.model.FirehoseModel;
import io.khlong.internal.firehose.model.FirehoseOperations;
import io.khlong.internal.kinesis.model.KinesisModel;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.sns.model.SnsModel;
import io.khlong.internal.sns.model.SnsOperations;
import io.khlong.internal.sqs.model.SqsModel;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MapShape;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.Scalars;
import io.khlong.internal.wire.shape.Shape;
import io.khlong.internal.wire.shape.StructureShape;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.cbor.CBORMapper;

/** A request for every operation with all its members set, for a fuzzer to start from. */
final class Samples {
    static final String QUEUE_ARN = "arn:aws:sqs:us-east-1:000000000000:q";
    static final String TOPIC_ARN = "arn:aws:sns:us-east-1:000000000000:t";
    static final String STREAM_ARN = "arn:aws:kinesis:us-east-1:000000000000:stream/s";

    record Call(ServiceModel service, Operation<?, ?> operation) {
        boolean isJson() {
            return service.targetPrefix() != null;
        }
    }

    private static final Map<String, String> TEXTS = Map.of(
            "QueueUrl", "q",
            "SourceArn", QUEUE_ARN,
            "TopicArn", TOPIC_ARN,
            "ResourceArn", TOPIC_ARN,
            "StreamName", "s",
            "StreamARN", STREAM_ARN,
            "ResourceARN", STREAM_ARN,
            "ShardId", "shardId-000000000000");

    private static final List<Call> CALLS = Stream.of(
                    callsOf(SqsModel.SERVICE, SqsOperations.class),
                    callsOf(SnsModel.SERVICE, SnsOperations.class),
                    callsOf(KinesisModel.SERVICE, KinesisOperations.class),
                    callsOf(FirehoseModel.SERVICE, FirehoseOperations.class))
            .flatMap(List::stream)
            .toList();

    private Samples() {}

    static Call chosenBy(byte choice) {
        return CALLS.get(Byte.toUnsignedInt(choice) % CALLS.size());
    }

    /** Each starts with the byte that chooses its operation. */
    static List<byte[]> ofEveryOperation(Function<Call, byte[]> writer) {
        return IntStream.range(0, CALLS.size())
                .mapToObj(i -> prefixed(i, writer.apply(CALLS.get(i))))
                .toList();
    }

    static byte[] prefixed(int first, byte[] rest) {
        return ByteBuffer.allocate(1 + rest.length).put((byte) first).put(rest).array();
    }

    static byte[] json(Call call) {
        return JsonDocuments.write(tree("", call.operation().input())).getBytes(UTF_8);
    }

    static byte[] cbor(Call call) {
        return CBORMapper.shared().writeValueAsBytes(tree("", call.operation().input()));
    }

    static byte[] form(Call call) {
        StringJoiner form = new StringJoiner("&");
        call.operation().input().members().forEach(member -> addTo(form, "", member));
        return form.toString().getBytes(UTF_8);
    }

    private static void addTo(StringJoiner form, String prefix, Member<?> member) {
        String name = prefix + member.queryName();
        if (member.shape() instanceof StructureShape<?> structure) {
            structure.members().forEach(inner -> addTo(form, name + ".", inner));
        } else if (member.shape() instanceof ListShape<?> list) {
            addTo(form, name + (member.flattened() ? "." : "." + list.itemName() + "."), named("1", list.item()));
        } else if (member.shape() instanceof MapShape<?> map) {
            String entry = name + (member.flattened() ? ".1." : ".entry.1.");
            form.add(entry + map.keyName() + "=key");
            addTo(form, entry, named(map.valueName(), map.value()));
        } else if (member.shape() instanceof Scalars.OfTimestamp) {
            form.add(name + "=" + Instant.EPOCH);
        } else {
            form.add(name + "=" + tree(member.name(), member.shape()).asString());
        }
    }

    private static <T> Member<T> named(String name, Shape<T> shape) {
        return new Member<>(name, name, false, Member.Location.BODY, shape);
    }

    private static JsonNode tree(String name, Shape<?> shape) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (shape instanceof StructureShape<?> structure) {
            ObjectNode object = nodes.objectNode();
            structure.members().forEach(member -> object.set(member.name(), tree(member.name(), member.shape())));
            return object;
        } else if (shape instanceof ListShape<?> list) {
            return nodes.arrayNode().add(tree(name, list.item()));
        } else if (shape instanceof MapShape<?> map) {
            return nodes.objectNode().set("key", tree(name, map.value()));
        } else if (shape instanceof Scalars.OfString text) {
            return nodes.stringNode(text.limits().allowed().stream().findFirst().orElse(TEXTS.getOrDefault(name, "1")));
        } else if (shape instanceof Scalars.OfBlob) {
            return nodes.binaryNode(new byte[] {1, 2, 3});
        }
        return shape instanceof Scalars.OfBoolean ? nodes.booleanNode(true) : nodes.numberNode(1);
    }

    private static List<Call> callsOf(ServiceModel service, Class<?> operations) {
        List<Call> calls = new ArrayList<>();
        try {
            for (Field field : operations.getFields()) {
                if (field.get(null) instanceof Operation<?, ?> operation) {
                    calls.add(new Call(service, operation));
                }
            }
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
        calls.sort(Comparator.comparing(call -> call.operation().name()));
        return calls;
    }
}
