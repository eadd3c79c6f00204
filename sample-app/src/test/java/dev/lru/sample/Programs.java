package dev.lru.sample;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

final class Programs {

    private Programs() {}

    /** Finds a program on the PATH under one of its names, or skips the test. */
    static Path require(String... names) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(directory -> Stream.of(names).map(name -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort(names[0] + " is not on the PATH"));
    }
}
