package io.khlong.internal.system.simulation;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.outbound.CallBody;
import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.CallMemory;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.triggers.driver.TriggerTransport;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** Carries triggers' calls to their models, late or never, and loses some of the replies. */
record TriggerFunction(World world, Node node) implements TriggerTransport {
    @Override
    public CompletableFuture<HttpReply> call(
            String account, TriggerSettings settings, CallBody event, Duration timeout, CallMemory memory) {
        CompletableFuture<HttpReply> reply = new CompletableFuture<>();
        node.later(world.delayMillis(), () -> {
            JsonNode records = recordsIn(event);
            memory.sent();
            HttpReply answer = world.outside.functions.get(settings.target()).apply(records);
            if (world.random.nextInt(40) < world.outside.failures) {
                node.later(
                        world.delayMillis(),
                        () -> reply.completeExceptionally(new CallFailedException("The connection broke.", true)));
            } else {
                node.later(world.delayMillis(), () -> reply.complete(answer));
            }
        });
        return reply;
    }

    private static JsonNode recordsIn(CallBody event) {
        try (InputStream in = event.open()) {
            return RawAws.JSON.readTree(in).path("Records");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public CompletableFuture<Optional<String>> putObject(Address trigger, String bucket, String key, CallBody content) {
        throw new AssertionError("No simulated trigger has a bucket");
    }
}
