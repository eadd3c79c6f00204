package dev.lru.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayCommandTest {

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private Path file;

    @BeforeEach
    void writeList(@TempDir Path directory) throws IOException {
        file = Files.writeString(directory.resolve("covers.ops"), """
                lru-operations 1
                max-weight 4096
                get 1 hit weight=1024
                get 2 hit weight=1024
                get 1 hit weight=1024
                """);
    }

    @Test
    void printsARowForEachBound() {
        assertThat(run(file.toString(), "1", "2", "2047B", "2kb")).isZero();

        assertThat(out.toString(UTF_8).lines().map(line -> line.strip().replaceAll(" +", " ")))
                .containsExactly(
                        "bound requests hits hit rate",
                        "1 3 0 0.00%",
                        "2 3 1 33.33%",
                        "2047B 3 0 0.00%",
                        "2kb 3 1 33.33%");
    }

    @Test
    void printsKeepRecentUnderExactOrderWithLoadTimes() throws IOException {
        Files.writeString(
                file, "lru-operations 2\nput 1 load=1s\nput 2 load=1ms\nput 3 load=1ms\nput 4 load=1ms\nget 1");

        assertThat(run(file.toString(), "--keep-recent", "10%", "3", "--keep-recent=3"))
                .isZero();

        assertThat(out.toString(UTF_8).lines().map(line -> line.strip().replaceAll(" +", " ")))
                .containsExactly(
                        "bound keep-recent requests hits hit rate load time",
                        "3 100% 1 0 0.00% 2.003s",
                        "3 10% 1 1 100.00% 1.003s",
                        "3 3 1 0 0.00% 2.003s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--keep-recent", "--keep-recent=0.1", "--keep-recent=101%", "--keep-recent=-1"})
    void namesABadKeepRecent(String option) {
        assertThat(run(file.toString(), "1", option)).isEqualTo(1);

        assertThat(err.toString(UTF_8)).contains("is not a value for --keep-recent", "such as 10%");
    }

    @Test
    void runsWithNothingButItsOwnClassesOnTheClassPath() throws Exception {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path classes = Path.of(
                Replay.class.getProtectionDomain().getCodeSource().getLocation().toURI());

        Process process = new ProcessBuilder(
                        java.toString(), "-cp", classes.toString(), Replay.class.getName(), file.toString(), "2")
                .redirectErrorStream(true)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains("33.33%");
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void explainsItsUse() {
        assertThat(run("--help")).isZero();
        assertThat(run("-h")).isZero();
        assertThat(run(file.toString())).isEqualTo(2);

        assertThat(err.toString(UTF_8)).startsWith("Usage:");
        assertThat(out.toString(UTF_8)).isEqualTo(err.toString(UTF_8).repeat(2));
    }

    @ParameterizedTest
    @CsvSource({"-1, is not a bound", "1.5MB, is not a bound", "2147483648, too large", "9999999TB, too large"})
    void namesABadBound(String bound, String cause) {
        assertThat(run(file.toString(), bound)).isEqualTo(1);

        assertThat(err.toString(UTF_8)).contains(bound, cause);
    }

    @Test
    void namesABadFileAndPrintsNoResult() throws IOException {
        Files.writeString(file, "1\n2\nthree\n");

        assertThat(run(file.toString(), "1")).isEqualTo(1);
        assertThat(run(file + ".missing", "1")).isEqualTo(1);
        assertThat(run(file.getParent().toString(), "1")).isEqualTo(1);

        assertThat(out.size()).isZero();
        assertThat(err.toString(UTF_8))
                .contains(file + ", line 3: ", file + ".missing is not a file", file.getParent() + " is not a file");
    }

    private int run(String... args) {
        return ReplayCommand.run(List.of(args), new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    }
}
