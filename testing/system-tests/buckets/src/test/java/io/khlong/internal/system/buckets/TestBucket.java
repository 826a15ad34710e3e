package io.khlong.internal.system.buckets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.net.URI;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumMode;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** One bucket under test, through the SDK. */
record TestBucket(S3Client s3, URI endpoint, String name) {
    static final int CHUNK = 256 << 10;
    static final int SMALLEST_PART = 5 << 20;

    static TestBucket on(TestServer server) {
        return on(server, "test");
    }

    static TestBucket on(TestServer server, String keyId) {
        return create(
                server.client(S3Client.builder(), keyId, Clients.REGION), server.endpoint(), TestServer.uniqueName());
    }

    static TestBucket create(S3Client s3, URI endpoint, String name) {
        s3.createBucket(call -> call.bucket(name));
        return new TestBucket(s3, endpoint, name);
    }

    /** The same bytes for the same size. */
    static byte[] data(int size) {
        byte[] data = new byte[size];
        new Random(size).nextBytes(data);
        return data;
    }

    static S3Exception refused(String code, ThrowingCallable call) {
        S3Exception error = catchThrowableOfType(S3Exception.class, call);
        assertThat(error).as("the error " + code).isNotNull();
        assertThat(error.awsErrorDetails().errorCode()).as(error.getMessage()).isEqualTo(code);
        return error;
    }

    /** The bucket as another key sees it. */
    TestBucket as(TestServer server, String keyId) {
        return new TestBucket(server.client(S3Client.builder(), keyId, Clients.REGION), endpoint, name);
    }

    String put(String key, String text) {
        return put(key, text.getBytes(UTF_8), call -> {});
    }

    String put(String key, byte[] data, Consumer<PutObjectRequest.Builder> more) {
        return s3.putObject(call -> more.accept(call.bucket(name).key(key)), RequestBody.fromBytes(data))
                .eTag();
    }

    byte[] get(String key) {
        return get(key, null);
    }

    byte[] get(String key, String range) {
        return s3.getObjectAsBytes(call -> call.bucket(name).key(key).range(range))
                .asByteArray();
    }

    String text(String key) {
        return new String(get(key), UTF_8);
    }

    HeadObjectResponse head(String key) {
        return s3.headObject(call -> call.bucket(name).key(key).checksumMode(ChecksumMode.ENABLED));
    }

    void delete(String key) {
        s3.deleteObject(call -> call.bucket(name).key(key));
    }

    DeleteObjectsResponse deleteAll(List<String> keys) {
        List<ObjectIdentifier> objects = keys.stream()
                .map(key -> ObjectIdentifier.builder().key(key).build())
                .toList();
        return s3.deleteObjects(call -> call.bucket(name).delete(delete -> delete.objects(objects)));
    }

    List<String> keys() {
        return s3.listObjectsV2Paginator(call -> call.bucket(name).encodingType("url")).contents().stream()
                .map(S3Object::key)
                .toList();
    }

    String beginUpload(String key) {
        return s3.createMultipartUpload(call -> call.bucket(name).key(key)).uploadId();
    }

    CompletedPart uploadPart(String key, String upload, int number, byte[] data) {
        UploadPartResponse part = s3.uploadPart(
                call -> call.bucket(name).key(key).uploadId(upload).partNumber(number), RequestBody.fromBytes(data));
        return CompletedPart.builder()
                .partNumber(number)
                .eTag(part.eTag())
                .checksumCRC32(part.checksumCRC32())
                .build();
    }

    CompleteMultipartUploadResponse complete(String key, String upload, CompletedPart... parts) {
        return s3.completeMultipartUpload(
                call -> call.bucket(name).key(key).uploadId(upload).multipartUpload(list -> list.parts(parts)));
    }

    void setPolicy(String statements) {
        s3.putBucketPolicy(call -> call.bucket(name).policy(Keys.policy(statements)));
    }

    String arn() {
        return "arn:aws:s3:::" + name;
    }

    /** The value of a metric of this bucket, or of one of the whole server. */
    double metric(String metric) {
        return RawHttp.get(endpoint + "/_khlong/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(metric + " ")
                        || (line.startsWith(metric + "{") && line.contains('"' + name + '"')))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }
}
