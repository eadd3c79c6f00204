package dev.lru.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a class of the tests as a program, for what a JVM can do only once. */
public final class Jvm {

    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private Jvm() {}

    /** An option overrides a default. The program's errors are part of its output. */
    public static ProcessBuilder command(Class<?> program, List<String> options, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(program.getName());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true);
    }

    /** Returns what the program printed, and fails unless it ends normally. */
    public static String run(Class<?> program, String... options) throws Exception {
        Path log = Files.createTempFile("lru-jvm", ".log");
        Process process =
                command(program, List.of(options)).redirectOutput(log.toFile()).start();
        try {
            boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            String output = new String(Files.readAllBytes(log), UTF_8);
            assertThat(ended && process.exitValue() == 0)
                    .withFailMessage(
                            "%s failed or hung:%n%s",
                            program.getSimpleName(), output.substring(Math.max(0, output.length() - 20_000)))
                    .isTrue();
            return output;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }
}
