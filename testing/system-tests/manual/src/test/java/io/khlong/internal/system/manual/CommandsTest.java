package io.khlong.internal.system.manual;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's commands, from its Markdown, and compares their output with what it shows. {@code -Dkhlong.aws=FILE}
 * chooses the AWS CLI. {@code -Dkhlong.manual.full=true} takes the tutorial from start to end, and adds the examples.
 */
class CommandsTest {
    private static final String TUTORIAL = "docs/tutorial.md";

    record Reading(String page, String part, Predicate<Page.Step> steps, String... filesBeside) {
        @Override
        public String toString() {
            return page + ", " + part;
        }
    }

    @BeforeAll
    static void needsTheProgramsThatThePagesNeed() throws IOException, InterruptedException {
        // A skeleton needs no server, and an old CLI lacks this command.
        String check = "type python3 curl && \"$0\" sqs start-message-move-task --generate-cli-skeleton";
        ProcessBuilder lookUp = new ProcessBuilder("bash", "-c", check, Terminal.AWS_CLI);
        assumeTrue(lookUp.start().waitFor() == 0, "It needs python3, curl and an AWS CLI from 2024 or later");
    }

    static List<Reading> readings() {
        // That command is what runs this test.
        Reading readme =
                new Reading("README.md", "all", step -> !step.commands().equals("./mvnw verify\n"));
        if (Boolean.getBoolean("khlong.manual.full")) {
            return List.of(
                    new Reading(TUTORIAL, "all", step -> true),
                    readme,
                    new Reading("examples/orders/README.md", "all", step -> true, "khlong.yaml"),
                    new Reading("examples/function/README.md", "all", step -> true, "khlong.yaml", "function.py"));
        }
        // The tutorial says that its chapters are independent, so two readers can share them.
        return List.of(
                new Reading(TUTORIAL, "odd chapters", step -> step.chapter() == 0 || step.chapter() % 2 == 1),
                new Reading(TUTORIAL, "even chapters", step -> step.chapter() % 2 == 0),
                readme);
    }

    @ParameterizedTest
    @MethodSource("readings")
    @Timeout(600)
    void theCommandsGiveWhatThePageShows(Reading reading, @TempDir Path folder) throws IOException {
        Path page = Path.of(reading.page());
        Walkthrough walkthrough = new Walkthrough(folder);
        for (String file : reading.filesBeside()) {
            walkthrough.copy(page.resolveSibling(file));
        }

        walkthrough.follow(
                Page.read(page).steps().stream().filter(reading.steps()).toList());
    }
}
