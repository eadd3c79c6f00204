package dev.lru.docs;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A Java block of the manual is either whole type declarations or plain statements, below any imports. */
class SnippetTest {

    /** What a reader's IDE finds without help, so a snippet need not import it. */
    private static final String OBVIOUS_IMPORTS = Stream.of(
                    "java.nio.file",
                    "java.time",
                    "java.util",
                    "java.util.concurrent",
                    "java.util.function",
                    "dev.lru.cache",
                    "dev.lru.contract",
                    "dev.lru.core",
                    "dev.lru.test",
                    "org.junit.jupiter.api",
                    "org.springframework.beans.factory.annotation",
                    "org.springframework.cache",
                    "org.springframework.cache.annotation",
                    "org.springframework.context.annotation",
                    "org.springframework.stereotype",
                    "org.springframework.transaction.annotation",
                    "static org.assertj.core.api.Assertions")
            .map(name -> "import " + name + ".*;")
            .collect(joining());

    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    @AutoClose
    private static final JavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    static Stream<Arguments> snippets() throws IOException {
        return Page.all().stream()
                // The recipe's blocks are one project, which RecipeTest compiles and runs.
                .filter(page -> !page.file().endsWith("recipe.md"))
                .flatMap(page -> page.find(FencedCodeBlock.class)
                        .filter(block -> "java".equals(block.getInfo()))
                        .map(block -> Arguments.of(page.placeOf(block), block.getLiteral())));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("snippets")
    void compiles(String place, String code) throws IOException {
        assertThat(errors(code)).as(place).isEmpty();
    }

    @Test
    void aMistakeIsFoundInEitherForm() throws IOException {
        assertThat(errors("Lru.builder().maximumSize(1);"))
                .singleElement()
                .asString()
                .contains("maximumSize");
        assertThat(errors("class Books { @Cacheable(name = \"books\") void find() {} }"))
                .singleElement()
                .asString()
                .contains("name()");
    }

    private static List<String> errors(String code) throws IOException {
        Map<Boolean, String> lines =
                code.lines().collect(partitioningBy(line -> line.startsWith("import "), joining("\n")));
        String imports = OBVIOUS_IMPORTS + lines.get(true);
        String asTypes = imports + lines.get(false);
        String asStatements = imports + "class Snippet { void run() throws Exception {" + lines.get(false) + "\n}}";
        return errors(errors(asTypes, JavacTask::parse).isEmpty() ? asTypes : asStatements, JavacTask::analyze);
    }

    private static List<String> errors(String source, Phase phase) throws IOException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options = List.of("-proc:none", "-source", "17");
        phase.run((JavacTask) JAVAC.getTask(null, FILES, diagnostics, options, null, List.of(new Source(source))));
        return diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(diagnostic -> diagnostic.getMessage(null))
                .toList();
    }

    private interface Phase {
        void run(JavacTask task) throws IOException;
    }

    private static final class Source extends SimpleJavaFileObject {

        private final String text;

        Source(String text) {
            super(URI.create("string:///Snippet.java"), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** A snippet's public type may have any name. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return !simpleName.endsWith("-info");
        }
    }
}
