package dev.lru.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.CompilerHints;

/** What a group of cells needs of the JVMs that it runs in. */
enum Jvm {
    STANDARD,
    /** Several in a row, since each gives one sample. */
    FRESH,
    /** With room for all that a cell allocates, so that the collector need not run. */
    LARGE_YOUNG_GENERATION,
    KOTLIN,
    VIRTUAL_THREADS;

    private static final Path INSTALLED_JDKS = Path.of("/usr/lib/jvm");

    int repeats(Arguments arguments) {
        return this == FRESH && !arguments.quick() ? 5 : 1;
    }

    /** The command up to the main class. */
    List<String> command() throws IOException {
        String classPath = System.getProperty("java.class.path");
        if (this == KOTLIN) {
            classPath += File.pathSeparator + Files.readString(Path.of(System.getProperty("kotlin.classpath.file")));
        }
        List<String> command = new ArrayList<>(
                List.of(home().resolve("bin/java").toString(), "-cp", classPath, "-XX:+AlwaysPreTouch"));
        command.addAll(
                this == LARGE_YOUNG_GENERATION
                        ? List.of("-Xms5g", "-Xmx5g", "-Xmn4g")
                        : List.of("-Xms1500m", "-Xmx1500m"));
        if (this == VIRTUAL_THREADS) {
            // JMH uses it.
            command.add("--sun-misc-unsafe-memory-access=allow");
        } else {
            CompilerHints.addCompilerHints(command);
        }
        return command;
    }

    private Path home() throws IOException {
        if (this != VIRTUAL_THREADS || Runtime.version().feature() >= 25) {
            return Path.of(System.getProperty("java.home"));
        }
        if (Files.isDirectory(INSTALLED_JDKS)) {
            try (DirectoryStream<Path> homes = Files.newDirectoryStream(INSTALLED_JDKS, "*-25-*")) {
                for (Path home : homes) {
                    return home;
                }
            }
        }
        throw new IOException("Virtual threads need JDK 25. Install it under " + INSTALLED_JDKS + ", or set JAVA_HOME");
    }
}
