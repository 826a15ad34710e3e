package io.khlong.internal.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
    @Test
    void everyLinkWithinTheRepositoryLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = pages().stream()
                .flatMap(page -> page.links().stream()
                        .filter(link -> !link.startsWith("http") && !leadsSomewhere(page, link))
                        .map(link -> page + ": " + link))
                .toList();

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPageForUsers() throws IOException {
        List<String> names = pagesIn("docs", 1).stream().map(Page::toString).toList();

        assertThat(Page.read(Path.of("README.md")).links()).containsAll(names);
    }

    private static boolean leadsSomewhere(Page page, String link) {
        String[] parts = link.split("#", 2);
        Path file = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
        return Files.exists(file)
                && (parts.length == 1 || Page.read(file).anchors().contains(parts[1]));
    }

    private static List<Page> pages() throws IOException {
        List<Page> pages = new ArrayList<>(pagesIn("", 1));
        for (String folder : List.of("docs", "examples", "bench")) {
            pages.addAll(pagesIn(folder, 2));
        }
        return pages;
    }

    private static List<Page> pagesIn(String folder, int depth) throws IOException {
        try (Stream<Path> files = Files.walk(Page.ROOT.resolve(folder), depth)) {
            List<Page> pages = files.filter(file -> file.toString().endsWith(".md"))
                    .map(Page::read)
                    .toList();
            assertThat(pages).as("the pages in %s", folder).isNotEmpty();
            return pages;
        }
    }
}
