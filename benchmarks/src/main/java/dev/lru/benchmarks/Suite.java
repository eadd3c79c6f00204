package dev.lru.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import joptsimple.OptionException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;

/**
 * Runs the chosen cells and prints the report. Each group of cells gets one JVM for each provider, so that no provider
 * shapes another's compiled code. They take turns cell by cell, since a shared machine's speed drifts within minutes.
 */
public final class Suite {

    private Suite() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> words = List.of(args);
        if (words.contains("--help")) {
            System.out.println(Arguments.USAGE);
            return;
        }
        try {
            Arguments arguments = Arguments.parse(words);
            if (arguments.list()) {
                arguments.cells().forEach(cell -> System.out.println(cell.name()));
            } else if (!run(arguments, words)) {
                exit("Some measurements failed; their errors are above the report.");
            }
        } catch (IllegalArgumentException | OptionException | CommandLineOptionException e) {
            exit(e.getMessage() + "\n\n" + Arguments.USAGE);
        }
    }

    private static boolean run(Arguments arguments, List<String> words) throws IOException, InterruptedException {
        Path scores = Files.createTempFile("lru-benchmarks", ".tsv");
        scores.toFile().deleteOnExit();
        boolean complete = true;
        for (int round = 0; round < arguments.rounds(); round++) {
            for (List<Cell> group : arguments.groups()) {
                for (int jvms = group.get(0).jvm().repeats(arguments); jvms > 0; jvms--) {
                    complete &= measure(group, scores, arguments, words);
                }
            }
        }
        System.out.println(new Report(arguments.groups(), Scores.read(scores)).markdown());
        return complete;
    }

    private static boolean measure(List<Cell> group, Path scores, Arguments arguments, List<String> words)
            throws IOException, InterruptedException {
        Map<Provider, WorkerProcess> workers = new EnumMap<>(Provider.class);
        for (Cell cell : group) {
            for (Provider provider : arguments.providers()) {
                if (cell.providers().contains(provider)) {
                    if (!workers.containsKey(provider)) {
                        workers.put(provider, new WorkerProcess(cell.jvm(), provider, scores, arguments, words));
                    }
                    workers.get(provider).measure(cell);
                }
            }
        }
        boolean complete = true;
        for (WorkerProcess worker : workers.values()) {
            complete &= worker.finish();
        }
        return complete;
    }

    private static void exit(String message) {
        System.err.println(message);
        System.exit(1);
    }
}
