package io.khlong.internal.tables.api;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Routes;

/** The parts of DynamoDB that Khlong does not have. Each is refused by name, whether an operation or a setting asks for it. */
final class RefusedFeatures {
    static final String BACKUPS = "backups of tables";
    static final String BACKUP_ADVICE = "The command khlong export copies the whole server.";
    static final String GLOBAL_TABLES = "global tables";
    static final String POLICIES = "resource policies on tables";
    static final String POLICY_ADVICE = "An access key's own policy can limit it to some tables.";
    static final String STREAMS = "streams of a table's changes";

    private static final ErrorCode UNSUPPORTED = ErrorCode.of("UnsupportedOperationException", 400);

    private RefusedFeatures() {}

    static Rejection of(String feature, String advice) {
        return TableError.VALIDATION.because(sentence(feature, advice));
    }

    static void refuseIf(boolean asked, String parameter, String feature) {
        if (asked) {
            throw of(feature, "Leave out " + parameter + ".");
        }
    }

    private static String sentence(String feature, String advice) {
        return ("Khlong does not support " + feature + ". " + advice).strip();
    }

    static void register(Routes routes) {
        refuse(
                routes,
                "PartiQL",
                "Use the item operations, with expressions.",
                "BatchExecuteStatement ExecuteStatement ExecuteTransaction");
        refuse(
                routes,
                BACKUPS,
                BACKUP_ADVICE,
                "CreateBackup DeleteBackup DescribeBackup ListBackups RestoreTableFromBackup RestoreTableToPointInTime");
        refuse(
                routes,
                "exports and imports of tables",
                BACKUP_ADVICE,
                "DescribeExport DescribeImport ExportTableToPointInTime ImportTable ListExports ListImports");
        refuse(
                routes,
                GLOBAL_TABLES,
                "",
                "CreateGlobalTable DescribeGlobalTable DescribeGlobalTableSettings DescribeTableReplicaAutoScaling ListGlobalTables UpdateGlobalTable UpdateGlobalTableSettings UpdateTableReplicaAutoScaling");
        refuse(
                routes,
                STREAMS,
                "",
                "DescribeKinesisStreamingDestination DisableKinesisStreamingDestination EnableKinesisStreamingDestination UpdateKinesisStreamingDestination");
        refuse(routes, POLICIES, POLICY_ADVICE, "DeleteResourcePolicy GetResourcePolicy PutResourcePolicy");
        refuse(
                routes,
                "Contributor Insights",
                "",
                "DescribeContributorInsights ListContributorInsights UpdateContributorInsights");
        refuse(routes, "endpoint discovery", "Turn it off in the client.", "DescribeEndpoints");
    }

    private static void refuse(Routes routes, String feature, String advice, String operations) {
        for (String name : operations.split(" ", 0)) {
            routes.addRefused(name, UNSUPPORTED.because(name + " is not supported. " + sentence(feature, advice)));
        }
    }
}
