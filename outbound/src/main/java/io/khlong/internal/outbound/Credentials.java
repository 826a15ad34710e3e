package io.khlong.internal.outbound;

/** An access key for an outside service. Only ever configured: Khlong looks nowhere else for one. */
public record Credentials(String accessKeyId, String secretAccessKey) {
    public static final Credentials DUMMY = new Credentials("test", "test");

    @Override
    public String toString() {
        return "Credentials[" + accessKeyId + "]";
    }
}
