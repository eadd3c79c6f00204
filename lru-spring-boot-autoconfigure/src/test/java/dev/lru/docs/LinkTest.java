package dev.lru.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.renderer.text.TextContentRenderer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinkTest {

    @ParameterizedTest
    @MethodSource("dev.lru.docs.Page#all")
    void relativeLinksLeadToAFileAndItsHeading(Page page) {
        Stream<URI> links = Stream.concat(
                        page.find(Link.class).map(Link::getDestination),
                        page.find(Image.class).map(Image::getDestination))
                .map(URI::create)
                .filter(link -> !link.isAbsolute());

        assertThat(links).as("links of %s", page.file()).allSatisfy(link -> {
            Path target = link.getPath().isEmpty() ? page.file() : page.file().resolveSibling(link.getPath());
            assertThat(target).exists();
            if (link.getFragment() != null) {
                assertThat(new Page(target).find(Heading.class).map(LinkTest::anchor))
                        .contains(link.getFragment());
            }
        });
    }

    /** As GitHub makes them. */
    private static String anchor(Heading heading) {
        return TextContentRenderer.builder()
                .build()
                .render(heading)
                .strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                .replace(' ', '-');
    }
}
