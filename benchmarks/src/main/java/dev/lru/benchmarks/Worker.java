package dev.lru.benchmarks;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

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
                Score score = measure(cell, provider, arguments);
                Scores.append(Path.of(args[1]), cell, provider, score);
                System.err.printf("%-52s %-11s %10.2f%n", name, provider.label(), score.value());
            } catch (Exception e) {
                failures++;
                System.err.println(name + " failed for " + provider.label());
                e.printStackTrace();
            }
            System.out.println(IDLE);
        }
        System.exit(failures);
    }

    private static Score measure(Cell cell, Provider provider, Arguments arguments) throws Exception {
        if (arguments.jfr().isEmpty()) {
            return cell.measurement().take(provider, arguments);
        }
        Path file = Files.createDirectories(arguments.jfr().get())
                .resolve(cell.name().replace('/', '-') + "-" + provider.label() + ".jfr");
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            recording.start();
            Score score = cell.measurement().take(provider, arguments);
            recording.dump(file);
            return score;
        }
    }
}
