package io.khlong.internal.system.server;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.server.plugins.Plugins;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
            .importPackages("io.khlong");

    private static final List<String> SERVICES =
            List.of("sts", "sqs", "kinesis", "buckets", "firehose", "sns", "triggers", "tables", "cloudwatch");

    /** The packages through which services meet. */
    private static final List<String> PUBLIC = List.of(
            "sqs.message", "sqs.source", "kinesis.source", "kinesis.record", "buckets.receiver", "firehose.receiver");

    /** Each part may use only those before it. */
    private static final List<String> LAYERS = Stream.of(
                    List.of("engine", "store", "wire", "cluster", "kit", "backlog", "filter", "outbound", "plugin"),
                    SERVICES,
                    List.of("console", "server"))
            .flatMap(List::stream)
            .toList();

    @Test
    void aServiceIsUsedOnlyThroughItsPublicPackageOrTheListOfPlugins() {
        for (String service : SERVICES) {
            DescribedPredicate<JavaClass> own = resideInAPackage(packagesOf(service));
            noClasses()
                    .that(resideInAnyPackage(SERVICES.stream()
                                    .map(ArchitectureTest::packagesOf)
                                    .toArray(String[]::new))
                            .and(not(own)))
                    .should()
                    .dependOnClassesThat(own.and(not(resideInAnyPackage(
                            PUBLIC.stream().map(ArchitectureTest::packagesOf).toArray(String[]::new)))))
                    .check(PRODUCT);
            noClasses()
                    .that()
                    .resideInAnyPackage(packagesOf("server"), packagesOf("console"))
                    .and()
                    .doNotBelongToAnyOf(Plugins.class)
                    .should()
                    .dependOnClassesThat(own)
                    .check(PRODUCT);
        }
    }

    @Test
    void noTwoHandWrittenClassesHaveTheSameName() {
        assertThat(PRODUCT.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getPackageName().endsWith(".model"))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void dependenciesPointOneWay() {
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            String[] later = LAYERS.subList(i + 1, LAYERS.size()).stream()
                    .map(ArchitectureTest::packagesOf)
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(packagesOf(LAYERS.get(i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(PRODUCT);
        }
        noClasses()
                .that()
                .resideInAPackage(packagesOf("wire"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(packagesOf("engine"))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"engine", "wire", "plugin", "sqs", "kinesis", "sns", "firehose", "buckets", "tables", "triggers"
            })
    void aModulesPackagesHaveNoCycles(String module) {
        slices().matching("io.khlong.internal." + module + ".(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void everythingIsMarkedInternal() {
        classes().should().resideInAPackage("io.khlong.internal..").check(PRODUCT);
    }

    @Test
    void commandsAreRecordsSoThatTheyCanBeForwarded() {
        classes().that().implement(Command.class).should().beRecords().check(PRODUCT);
    }

    @Test
    void stateMachinesKnowNoWireThreadFileOrClock() {
        DescribedPredicate<JavaClass> takePartInTurns = DescribedPredicate.describe(
                "take part in turns",
                type -> !type.getPackageName().endsWith("engine.runtime")
                        && type.getDirectDependenciesFromSelf().stream()
                                .anyMatch(use -> use.getTargetClass().isEquivalentTo(Turn.class)
                                        || use.getTargetClass().isEquivalentTo(Machine.class)));

        noClasses()
                .that(takePartInTurns)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.netty..",
                        "java.net..",
                        "java.nio.file..",
                        "java.util.concurrent..",
                        "io.khlong.internal.*.model..",
                        "io.khlong.internal.wire.aws..",
                        "io.khlong.internal.wire.http..",
                        "io.khlong.internal.engine.runtime..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, InstantSource.class)
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .check(PRODUCT);
    }

    private static String packagesOf(String layer) {
        return "io.khlong.internal." + layer + "..";
    }
}
