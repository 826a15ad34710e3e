package io.khlong.internal.sns;

import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceFlags;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.sns.cli.TopicCommand;
import io.khlong.internal.sns.config.DeclaredTopic;
import io.khlong.internal.sns.console.TopicKind;
import io.khlong.internal.sns.courier.CourierCommands;
import io.khlong.internal.sns.courier.Couriers;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** SNS. */
public final class SnsPlugin implements ServicePlugin {
    @Override
    public String name() {
        return "sns";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        SnsOptions options = context.options().get(SnsOptions.class).orElse(SnsOptions.DEFAULTS);
        // The jar for tests leaves the mail library out.
        if (options.smtp() != null
                && SnsPlugin.class.getResource("/org/eclipse/angus/mail/smtp/SMTPTransport.class") == null) {
            throw new StartException(
                    "'smtp' needs org.eclipse.angus:angus-mail on the test's class path; without 'smtp', mail goes to the outbox");
        }
        return new SnsModule(context, options);
    }

    @Override
    public Optional<ServiceFlags> flags() {
        return Optional.of(new SnsFlags());
    }

    @Override
    public List<DeclaredKind> declaredKinds() {
        return List.of(DeclaredTopic.KIND);
    }

    @Override
    public List<Object> commands() {
        return List.of(new TopicCommand());
    }

    @Override
    public List<ResourceKind<?>> resourceKinds() {
        return List.of(TopicKind.INSTANCE);
    }

    @Override
    public List<SeriesSource<?>> seriesSources() {
        return List.of(new SeriesSource<>(
                Couriers.KIND,
                new CourierCommands.Size(),
                (courier, bytes) -> Map.of(
                        SeriesSource.ACCOUNT,
                        courier.account(),
                        "region",
                        courier.region(),
                        "subscription",
                        courier.name()),
                List.of(SeriesSource.Metric.gauge(
                        "sns_waiting_size_bytes",
                        "Size of the notifications that wait for an outside subscriber.",
                        bytes -> bytes))));
    }
}
