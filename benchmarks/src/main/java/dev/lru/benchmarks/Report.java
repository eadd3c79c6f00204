package dev.lru.benchmarks;

import static dev.lru.benchmarks.Provider.BARE;
import static dev.lru.benchmarks.Provider.CACHE2K;
import static dev.lru.benchmarks.Provider.CAFFEINE;
import static dev.lru.benchmarks.Provider.KEEP_RECENT;
import static dev.lru.benchmarks.Provider.LRU;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** The scores and their ratios as Markdown, with a table for each group of cells. */
record Report(Collection<List<Cell>> groups, Scores scores) {

    private static final List<Provider> COLUMNS = List.of(LRU, KEEP_RECENT, CAFFEINE, CACHE2K);

    String markdown() {
        String machine = "\n%d cores, JDK %s, %s.\n"
                .formatted(
                        Runtime.getRuntime().availableProcessors(), Runtime.version(), System.getProperty("os.arch"));
        return machine + groups.stream().map(this::tables).collect(joining()) + diagnostics();
    }

    private String tables(List<Cell> group) {
        return switch (group.get(0).group()) {
            case ThroughputCells.ANNOTATED_HITS -> throughputs(group) + annotatedHits(group);
            case ThroughputCells.FEATURES -> features(group);
            case ThroughputCells.LIMITS ->
                table(
                        List.of("With no cache", "Calls/µs"),
                        group.stream().map(cell -> row(cell.name(), values(cell, List.of(LRU), 0))));
            case ProbeCells.HIT_RATES -> hitRates(group);
            default -> group.get(0).isThroughput() ? throughputs(group) : figures(group);
        };
    }

    /** The ratios are those of {@code keep-recent} in a group that has it. */
    private String throughputs(List<Cell> group) {
        List<Provider> columns = columns(group);
        Provider ours = columns.contains(KEEP_RECENT) ? KEEP_RECENT : LRU;
        String to = ours == LRU ? "To " : "`keep-recent` to ";
        return table(
                row("Calls/µs", headings(columns), to + "Caffeine", to + "faster peer", "Bytes a call"),
                group.stream()
                        .map(cell -> row(
                                cell.name(),
                                values(cell, columns, 0),
                                ratio(value(cell, ours) / value(cell, CAFFEINE)),
                                ratio(value(cell, ours) / fasterPeer(cell)),
                                columns.stream()
                                        .map(provider -> format(
                                                "%.0f",
                                                scores.of(cell, provider).value(1)))
                                        .collect(joining(" / ")))));
    }

    private String annotatedHits(List<Cell> group) {
        double[] toCaffeine = finite(group, cell -> value(cell, LRU) / value(cell, CAFFEINE));
        double[] toFasterPeer = finite(group, cell -> value(cell, LRU) / fasterPeer(cell));
        if (toCaffeine.length == 0) {
            return "";
        }
        return "\nAnnotated hits, geometric mean of %d cells: %s Caffeine, %s the faster peer (at least %s).\n"
                .formatted(
                        toCaffeine.length,
                        ratio(StatUtils.geometricMean(toCaffeine)),
                        ratio(StatUtils.geometricMean(toFasterPeer)),
                        ratio(StatUtils.min(toFasterPeer)));
    }

    private String features(List<Cell> group) {
        return table(
                List.of("Calls/µs", "LRU", "Time over a plain call's", "Bytes a call"),
                group.stream().map(cell -> {
                    String plainName =
                            cell.name().replaceFirst("tagged|derived", "plain").replaceFirst("verify\\w+", "verifyOff");
                    double plain = StatUtils.max(
                            finite(group, other -> other.name().equals(plainName) ? value(other, LRU) : Double.NaN));
                    return List.of(
                            cell.name(),
                            number(value(cell, LRU)),
                            excess(plain / value(cell, LRU)),
                            format("%.0f", scores.of(cell, LRU).value(1)));
                }));
    }

    private String hitRates(List<Cell> group) {
        List<Provider> columns = columns(group);
        ToDoubleFunction<Cell> misses = cell -> (100 - value(cell, KEEP_RECENT)) / (100 - value(cell, CAFFEINE));
        Function<Provider, ToDoubleFunction<Cell>> loadTime = provider -> cell ->
                scores.of(cell, provider).value(1) / scores.of(cell, CAFFEINE).value(1);
        List<ToDoubleFunction<Cell>> ratios =
                List.of(misses, loadTime.apply(KEEP_RECENT), loadTime.apply(LRU), loadTime.apply(CACHE2K));
        List<List<String>> rows = new ArrayList<>();
        for (Cell cell : group) {
            Score ours = scores.of(cell, KEEP_RECENT);
            rows.add(row(
                    cell.name(),
                    Stream.concat(values(cell, columns, 0), Stream.of(number(ours.value(2)), number(ours.value(3)))),
                    ratios.stream()
                            .map(ratio -> format("%.2f", ratio.applyAsDouble(cell)))
                            .toArray(String[]::new)));
        }
        group.stream()
                .collect(Collectors.groupingBy(
                        cell -> cell.name().split("/")[1], LinkedHashMap::new, Collectors.toList()))
                .forEach((kind, cells) -> rows.add(row(
                        "**" + kind + ", geometric mean**",
                        Collections.nCopies(columns.size() + 2, "").stream(),
                        ratios.stream()
                                .map(ratio -> format("**%.2f**", StatUtils.geometricMean(finite(cells, ratio))))
                                .toArray(String[]::new))));
        return table(
                        row(
                                "% hits",
                                headings(columns),
                                "`10%`, times by key",
                                "`10%`, noisy times",
                                "Misses, `10%`",
                                "Load time, `10%`",
                                "Load time, LRU",
                                "Load time, cache2k"),
                        rows.stream())
                + "\nMisses and load times are ratios to Caffeine's.\n";
    }

    private String figures(List<Cell> group) {
        List<Provider> columns = columns(group);
        return table(
                row("Measure", headings(columns), "Unit"),
                group.stream()
                        .flatMap(cell -> IntStream.range(0, cell.figures().size())
                                .mapToObj(figure -> row(
                                        cell.name(),
                                        values(cell, columns, figure),
                                        cell.figures().get(figure)))));
    }

    private String diagnostics() {
        return table(
                List.of("Calls/µs", "Default", BARE.heading, "Their cost"),
                groups.stream()
                        .flatMap(List::stream)
                        .filter(cell -> Double.isFinite(value(cell, BARE)))
                        .map(cell -> row(
                                cell.name(),
                                values(cell, List.of(LRU, BARE), 0),
                                excess(value(cell, BARE) / value(cell, LRU)))));
    }

    private static List<Provider> columns(List<Cell> group) {
        return COLUMNS.stream()
                .filter(provider ->
                        group.stream().anyMatch(cell -> cell.providers().contains(provider)))
                .toList();
    }

    private static Stream<String> headings(List<Provider> columns) {
        return columns.stream().map(provider -> provider.heading);
    }

    private Stream<String> values(Cell cell, List<Provider> columns, int figure) {
        return columns.stream().map(provider -> number(scores.of(cell, provider).value(figure)));
    }

    private double fasterPeer(Cell cell) {
        return DoubleStream.of(value(cell, CAFFEINE), value(cell, CACHE2K))
                .filter(Double::isFinite)
                .max()
                .orElse(Double.NaN);
    }

    private double value(Cell cell, Provider provider) {
        return scores.of(cell, provider).value();
    }

    private static double[] finite(List<Cell> cells, ToDoubleFunction<Cell> value) {
        return cells.stream().mapToDouble(value).filter(Double::isFinite).toArray();
    }

    private static List<String> row(String first, Stream<String> middle, String... last) {
        return Stream.of(Stream.of(first), middle, Stream.of(last))
                .flatMap(Function.identity())
                .toList();
    }

    private static String table(List<String> heads, Stream<List<String>> rows) {
        String body = rows.map(Report::line).collect(joining());
        return body.isEmpty() ? "" : "\n" + line(heads) + "|---" + "|--:".repeat(heads.size() - 1) + "|\n" + body;
    }

    private static String line(List<String> columns) {
        return "| " + String.join(" | ", columns) + " |\n";
    }

    private static String number(double value) {
        return format(
                value >= 100 || value == Math.rint(value)
                        ? "%,.0f"
                        : value < 0.1 ? "%.4f" : value < 1 ? "%.3f" : "%.2f",
                value);
    }

    private static String ratio(double value) {
        return format("%.1fx", value);
    }

    private static String excess(double ratio) {
        return format("%.0f%%", 100 * (ratio - 1));
    }

    private static String format(String pattern, double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, pattern, value);
    }
}
