package dev.lru.benchmarks.hibernate;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * Runs this package's benchmarks with the JCache providers on their class path. It takes JMH's arguments, as in
 * {@code benchmarks/run --main dev.lru.benchmarks.hibernate.Comparison RegionBenchmark -t 2}.
 */
public final class Comparison {

    private Comparison() {}

    public static void main(String[] arguments) throws Exception {
        Path classes = Path.of(Comparison.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        // JMH gives each fork the class path that this property names.
        System.setProperty(
                "java.class.path",
                System.getProperty("java.class.path")
                        + File.pathSeparator
                        + Files.readString(classes.resolveSibling("jcache-classpath")));
        CommandLineOptions given = new CommandLineOptions(arguments);
        OptionsBuilder options = new OptionsBuilder();
        options.parent(given).shouldFailOnError(true);
        if (given.getIncludes().isEmpty()) {
            options.include(Comparison.class.getPackageName());
        }
        new Runner(options.build()).run();
    }
}
