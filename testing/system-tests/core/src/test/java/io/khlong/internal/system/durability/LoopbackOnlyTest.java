package io.khlong.internal.system.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.ServerProcess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoopbackOnlyTest {
    @Test
    void aMachineWithNoNetworkCardStartsWithoutAWarning(@TempDir Path folder) throws Exception {
        Tools.assumeWorks("unshare", "--map-root-user", "--net", "ip", "link", "set", "lo", "up");
        List<String> isolated =
                List.of("unshare", "--map-root-user", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
        Path errors = folder.resolve("errors");

        ServerProcess.serveUnder(isolated, folder.resolve("data"), errors).close();

        assertThat(errors).isEmptyFile();
    }
}
