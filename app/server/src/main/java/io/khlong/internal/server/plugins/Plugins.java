package io.khlong.internal.server.plugins;

import io.khlong.internal.buckets.BucketsPlugin;
import io.khlong.internal.cloudwatch.CloudWatchPlugin;
import io.khlong.internal.firehose.FirehosePlugin;
import io.khlong.internal.kinesis.KinesisPlugin;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.sns.SnsPlugin;
import io.khlong.internal.sqs.SqsPlugin;
import io.khlong.internal.sts.StsPlugin;
import io.khlong.internal.tables.TablesPlugin;
import io.khlong.internal.triggers.TriggersPlugin;
import java.util.List;

/** The services. This is the only place in the server that names one. */
public final class Plugins {
    /**
     * Each comes after those that its resources can refer to, since the config file is applied in this order. The first
     * answers for a request that names no service.
     */
    public static final List<ServicePlugin> ALL = List.of(
            new SqsPlugin(),
            new KinesisPlugin(),
            new FirehosePlugin(),
            new SnsPlugin(),
            new BucketsPlugin(),
            new TriggersPlugin(),
            new TablesPlugin(),
            new CloudWatchPlugin(),
            new StsPlugin());

    private Plugins() {}
}
