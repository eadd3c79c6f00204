package dev.lru.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import joptsimple.OptionException;
import org.openjdk.jmh.runner.CompilerHints;
import org.openjdk.jmh.runner.options.CommandLineOptionException;

/**
 * Runs the chosen cells and prints the report. Each group of cells gets one JVM for each provider: no provider shapes
 * another's compiled code, peers are timed close together, and a JVM's start and warm-up are paid once for the group.
 */
public final class Suite {

    private static final List<String> HEAP = List.of("-Xms1500m", "-Xmx1500m", "-XX:+AlwaysPreTouch");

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
        for (String group :
                arguments.cells().stream().map(Cell::group).distinct().toList()) {
            int jvms = arguments.cells().stream()
                    .filter(cell -> cell.group().equals(group))
                    .mapToInt(Cell::jvms)
                    .max()
                    .orElseThrow();
            for (int round = 0; round < jvms * arguments.rounds(); round++) {
                for (Provider provider : arguments.providers()) {
                    if (!arguments.cellsOf(group, provider).isEmpty()) {
                        List<String> command = java(arguments);
                        command.addAll(List.of(Worker.class.getName(), group, provider.name(), scores.toString()));
                        command.addAll(words);
                        complete &=
                                new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
                    }
                }
            }
        }
        System.out.println(new Report(arguments.cells(), Scores.read(scores)).markdown());
        return complete;
    }

    /** The command that JMH would fork with. */
    private static List<String> java(Arguments arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(HEAP);
        command.addAll(arguments.jmh().getJvmArgs().orElse(List.of()));
        CompilerHints.addCompilerHints(command);
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        return command;
    }

    private static void exit(String message) {
        System.err.println(message);
        System.exit(1);
    }
}
