package dev.lru.benchmarks;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The JVM that measures cells for one provider, as their names arrive on its input. */
final class Worker {

    /** The line by which it asks for the next cell. */
    static final String IDLE = "worker is idle";

    private Worker() {}

    /** Takes the provider and the file for the scores, and then the suite's own arguments. */
    public static void main(String[] args) throws Exception {
        Provider provider = Provider.valueOf(args[0]);
        Arguments arguments = Arguments.parse(List.of(args).subList(2, args.length));
        Map<String, Cell> cells = arguments.cells().stream().collect(Collectors.toMap(Cell::name, cell -> cell));
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()));
        int failures = 0;
        System.out.println(IDLE);
        for (String name = requests.readLine(); name != null; name = requests.readLine()) {
            try {
                Cell cell = cells.get(name);
                Score score = cell.measurement().take(provider, arguments.jmh());
                Scores.append(Path.of(args[1]), cell, provider, score);
                System.err.printf("%-52s %-9s %10.2f%n", name, provider.label(), score.value());
            } catch (Exception e) {
                failures++;
                System.err.println(name + " failed for " + provider.label());
                e.printStackTrace();
            }
            System.out.println(IDLE);
        }
        System.exit(failures);
    }
}
