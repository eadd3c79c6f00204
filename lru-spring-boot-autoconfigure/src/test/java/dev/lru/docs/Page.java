package dev.lru.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** A Markdown file of the manual. */
record Page(Path file) {

    static final Path ROOT = Path.of("..");

    private static final Parser PARSER = Parser.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();

    static List<Page> all() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(path -> path.toString().endsWith(".md"))
                    .sorted()
                    .map(Page::new)
                    .toList();
        }
    }

    <T extends Node> Stream<T> find(Class<T> type) {
        try {
            return withDescendants(PARSER.parse(Files.readString(file)))
                    .filter(type::isInstance)
                    .map(type::cast);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text of each code block in that language. */
    Stream<String> code(String language) {
        return find(FencedCodeBlock.class)
                .filter(block -> language.equals(block.getInfo()))
                .map(FencedCodeBlock::getLiteral);
    }

    String placeOf(Node node) {
        return ROOT.relativize(file) + ":" + (node.getSourceSpans().get(0).getLineIndex() + 1);
    }

    private static Stream<Node> withDescendants(Node node) {
        return Stream.concat(
                Stream.of(node),
                Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext)
                        .flatMap(Page::withDescendants));
    }
}
