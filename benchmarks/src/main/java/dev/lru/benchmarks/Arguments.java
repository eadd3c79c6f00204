package dev.lru.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;

/** The command line, and the cells that it chooses. */
record Arguments(
        List<Cell> cells,
        List<Provider> providers,
        int rounds,
        boolean quick,
        Optional<Path> jfr,
        boolean list,
        Options jmh) {

    static final String USAGE = """
            benchmarks/run [FILTER...] [OPTION...] [-- JMH OPTION...]
              FILTER                a regular expression to find in cell names, such as ^hit/ or sync.*2t
              --provider lru,...    only these of lru, bare (no diagnostics), keep-recent, caffeine and cache2k
              --trace FILE          also replay this file of keys, one a line, gzipped or not; may be repeated
              --simulator JAR       also replay the application traces in this jar of Caffeine's simulator
              --quick               short iterations, one start-up and few requests, at the same sizes
              --jfr DIRECTORY       record each cell and provider there, with its set-up; lengthen it with -- -r 2s
              --rounds N            repeat everything in fresh JVMs; reports the best throughputs, and other medians
              --list                print the cell names and stop
              -- ...                JMH's own options, such as -i 10 -r 1s or -f 1 -prof jfr; -jvmArgs reaches every cell
            benchmarks/run --keep-recent [OPTION...]
              the figures of docs/keep-recent.md, after fetching Caffeine's simulator for its traces
            benchmarks/run --shop --trace FILE [--requests N] [--warm-up N] [FILTER...]
              a shop on PostgreSQL with 1% writes, under each way of evicting, on one instance and on three
            benchmarks/run --soak [MINUTES]
              every feature together under a small heap, for 10 minutes by default
            benchmarks/run --main CLASS [ARGUMENT...]
              another main class of this project""";

    static Arguments parse(List<String> words) throws CommandLineOptionException {
        int split = words.contains("--") ? words.indexOf("--") : words.size();
        OptionParser parser = new OptionParser();
        OptionSpec<String> filters = parser.nonOptions();
        OptionSpec<String> providers = parser.accepts("provider")
                .withRequiredArg()
                .withValuesSeparatedBy(',')
                .defaultsTo(
                        Arrays.stream(Provider.values()).map(Provider::label).toArray(String[]::new));
        OptionSpec<String> traces = parser.accepts("trace").withRequiredArg();
        OptionSpec<Integer> rounds =
                parser.accepts("rounds").withRequiredArg().ofType(Integer.class).defaultsTo(1);
        OptionSpec<String> simulator = parser.accepts("simulator").withRequiredArg();
        OptionSpec<Void> quick = parser.accepts("quick");
        OptionSpec<String> jfr = parser.accepts("jfr").withRequiredArg();
        OptionSpec<Void> list = parser.accepts("list");
        OptionSet given = parser.parse(words.subList(0, split).toArray(String[]::new));

        Pattern filter = Pattern.compile(String.join("|", given.valuesOf(filters)));
        List<Path> files = given.valuesOf(traces).stream().map(Arguments::file).toList();
        List<Cell> cells = Stream.concat(
                        ThroughputCells.all(files).stream(),
                        ProbeCells.all(
                                files,
                                Optional.ofNullable(given.valueOf(simulator)).map(Arguments::file))
                                .stream())
                .filter(cell -> filter.matcher(cell.name()).find())
                .toList();
        if (cells.isEmpty()) {
            throw new IllegalArgumentException("No cell's name matches " + filter);
        }
        return new Arguments(
                cells,
                given.valuesOf(providers).stream().map(Arguments::provider).toList(),
                given.valueOf(rounds),
                given.has(quick),
                Optional.ofNullable(given.valueOf(jfr)).map(Path::of),
                given.has(list),
                new CommandLineOptions(words.stream().skip(split + 1L).toArray(String[]::new)));
    }

    Collection<List<Cell>> groups() {
        return cells.stream()
                .collect(Collectors.groupingBy(Cell::group, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static Path file(String name) {
        if (!Files.isRegularFile(Path.of(name))) {
            throw new IllegalArgumentException("There is no file " + name);
        }
        return Path.of(name);
    }

    private static Provider provider(String label) {
        return Arrays.stream(Provider.values())
                .filter(provider -> provider.label().equalsIgnoreCase(label))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("There is no provider " + label));
    }
}
