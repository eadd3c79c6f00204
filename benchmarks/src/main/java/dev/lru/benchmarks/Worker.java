package dev.lru.benchmarks;

import java.nio.file.Path;
import java.util.List;

/** The JVM that measures one group of cells for one provider. */
final class Worker {

    private Worker() {}

    /** Takes the group, the provider and the file for the scores, and then the suite's own arguments. */
    public static void main(String[] args) throws Exception {
        Provider provider = Provider.valueOf(args[1]);
        Arguments arguments = Arguments.parse(List.of(args).subList(3, args.length));
        int failures = 0;
        for (Cell cell : arguments.cellsOf(args[0], provider)) {
            try {
                Score score = cell.measurement().take(provider, arguments.jmh());
                Scores.append(Path.of(args[2]), cell, provider, score);
                System.err.printf("%-52s %-9s %10.2f%n", cell.name(), provider.label(), score.value());
            } catch (Exception e) {
                failures++;
                System.err.println(cell.name() + " failed for " + provider.label());
                e.printStackTrace();
            }
        }
        System.exit(failures);
    }
}
