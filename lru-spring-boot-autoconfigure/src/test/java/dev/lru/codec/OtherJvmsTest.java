package dev.lru.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OtherJvmsTest {

    private static final String SECRET = "q83vEjRWeJASNFZ4kKvN7wEjRWeJq83v/ty6mHZUMhA=";

    /** This JDK, and each of version 17 or later that is installed beside it. */
    static Set<Path> jdks() throws IOException {
        Path own = Path.of(System.getProperty("java.home")).toRealPath();
        Set<Path> homes = new LinkedHashSet<>(List.of(own));
        try (Stream<Path> beside = Files.list(own.getParent())) {
            for (Path home : beside.toList()) {
                Path release = home.resolve("release");
                if (Files.isExecutable(home.resolve("bin/java"))
                        && Files.exists(release)
                        && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(1[7-9]|2[0-5])\\b.*")) {
                    homes.add(home.toRealPath());
                }
            }
        }
        return homes;
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void anotherJvmExchangesEveryShapeWithNoFlagAndNoWarning(Path jdk, @TempDir Path folder) throws Exception {
        Path file = folder.resolve("values");
        Exchange.write(file);
        ProcessBuilder command = Jvm.command(Exchange.class, List.of(), file.toString());
        command.command().set(0, jdk.resolve("bin/java").toString());
        command.environment().remove("JAVA_TOOL_OPTIONS");

        String output = new String(command.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(output).isEqualTo("Missing: []");
        assertThat(Exchange.read(file)).isEqualTo(SampleValues.all());
    }

    @Test
    void withoutKryoTheErrorNamesTheDependency() throws Exception {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.contains("esotericsoftware"))
                .collect(Collectors.joining(File.pathSeparator));

        assertThat(Jvm.run(WithoutKryo.class, "-cp", classPath)).contains("com.esotericsoftware:kryo:");
    }

    static final class Exchange {

        private static final ValueCodec CODEC = new ValueCodec(Exchange.class.getClassLoader());

        /** The order of its set and of its map differs from one JVM to the next. */
        private static final byte[] KEY = StableKeys.bytesOf(List.of(
                Set.of(SampleValues.Size.values()), Map.of("a", 1, "b", 2, "c", 3), new SampleValues.Masked("a")));

        public static void main(String[] args) throws IOException {
            Path file = Path.of(args[0]);
            List<Object> missing = SampleValues.all();
            missing.removeAll((List<?>) read(file));
            System.out.print("Missing: " + missing);
            write(file);
        }

        static void write(Path file) throws IOException {
            Secret secret = Secret.parse(SECRET);
            Files.write(file, secret.seal(CODEC.encode(SampleValues.all()), secret.name(KEY)));
        }

        static Object read(Path file) throws IOException {
            Secret secret = Secret.parse(SECRET);
            return CODEC.decode(secret.open(Files.readAllBytes(file), secret.name(KEY)));
        }
    }

    static final class WithoutKryo {
        public static void main(String[] args) {
            try {
                new ValueCodec(WithoutKryo.class.getClassLoader());
            } catch (IllegalStateException refused) {
                System.out.print(refused.getMessage());
            }
        }
    }
}
