package io.khlong.internal.server.cli;

import io.khlong.internal.outbound.Credentials;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/** The credentials that the AWS SDK finds by itself. Only the operator can ask for this, since it may call a metadata service. */
final class SdkCredentials implements Supplier<Credentials> {
    private final AwsCredentialsProvider provider = DefaultCredentialsProvider.builder()
            .asyncCredentialUpdateEnabled(true)
            .build();

    @Override
    public Credentials get() {
        return from(provider);
    }

    static Credentials from(AwsCredentialsProvider provider) {
        AwsCredentials found = provider.resolveCredentials();
        return new Credentials(
                found.accessKeyId(),
                found.secretAccessKey(),
                found instanceof AwsSessionCredentials session ? session.sessionToken() : null);
    }
}
