package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;

/** One release writes a value, and the next reads it. */
class ChangedClassesTest {

    private static final String BEFORE = """
            class Renamed { int price = 5; }
            class Added { int a; }
            class Retyped { int a; }
            class Elements { java.util.List<String> a; }
            class Base { int a; }
            class Inherits extends Base {}
            class Removed {}
            record Swapped(int a, int b) { Swapped() { this(1, 2); } }
            enum Colour { RED, GREEN }
            class Reordered { Colour a = Colour.RED; }
            class InEnumSet { Object a = java.util.EnumSet.of(Colour.RED); }
            final class Part { int a; }
            class InArray { Part[] a = {new Part()}; }
            class OwnForm implements java.io.Serializable { int a; Object readResolve() { return this; }
                static final long serialVersionUID = 1; }
            class Same { int a = 1; String b = "b"; }
            """;

    private static final String AFTER = """
            class Renamed { int cost; }
            class Added { int a; int b; }
            class Retyped { long a; }
            class Elements { java.util.List<Long> a; }
            class Base { int b; }
            class Inherits extends Base {}
            record Swapped(int b, int a) {}
            enum Colour { GREEN, RED }
            class Reordered { Colour a; }
            class InEnumSet { Object a; }
            final class Part { int b; }
            class InArray { Part[] a; }
            class OwnForm implements java.io.Serializable { int b; Object readResolve() { return this; }
                static final long serialVersionUID = 1; }
            class Same { String b; int a; static int c; public String toString() { return a + b; } }
            """;

    private static ClassLoader before;
    private static ValueCodec writer;
    private static ValueCodec reader;

    @BeforeAll
    static void compile(@TempDir Path first, @TempDir Path second) throws Exception {
        before = release(first, BEFORE);
        writer = new ValueCodec(before);
        reader = new ValueCodec(release(second, AFTER));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Renamed",
                "Added",
                "Retyped",
                "Elements",
                "Inherits",
                "Removed",
                "Swapped",
                "Reordered",
                "InEnumSet",
                "InArray",
                "OwnForm"
            })
    void aValueOfAChangedClassIsRefusedWhereverItIs(String name) throws Exception {
        Object value = instanceOf(name);

        for (Object whole : List.of(
                value,
                new ArrayList<>(List.of(value)),
                Map.of("a", Optional.of(value)),
                Collections.unmodifiableSet(new HashSet<>(List.of(value))))) {
            byte[] bytes = writer.encode(whole);
            assertThatExceptionOfType(UnfitValueException.class)
                    .isThrownBy(() -> reader.decode(bytes))
                    .withMessageMatching(".*(has changed its shape.*|ClassNotFoundException)");
        }
    }

    @Test
    void newMethodsAndAnotherOrderOfFieldsChangeNothing() throws Exception {
        assertThat(reader.decode(writer.encode(instanceOf("Same")))).hasToString("1b");
    }

    private static Object instanceOf(String name) throws Exception {
        return BeanUtils.instantiateClass(before.loadClass(name).getDeclaredConstructor());
    }

    private static ClassLoader release(Path folder, String source) throws Exception {
        Path file = Files.writeString(folder.resolve("Release.java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", folder.toString(), file.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }
}
