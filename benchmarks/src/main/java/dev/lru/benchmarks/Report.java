package dev.lru.benchmarks;

import static dev.lru.benchmarks.Provider.BARE;
import static dev.lru.benchmarks.Provider.CACHE2K;
import static dev.lru.benchmarks.Provider.CAFFEINE;
import static dev.lru.benchmarks.Provider.LRU;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** The scores and their ratios as Markdown. */
record Report(List<Cell> cells, Scores scores) {

    private static final List<Provider> COLUMNS = List.of(LRU, CAFFEINE, CACHE2K);

    String markdown() {
        String machine = "\n%d cores, JDK %s, %s.\n"
                .formatted(
                        Runtime.getRuntime().availableProcessors(), Runtime.version(), System.getProperty("os.arch"));
        return machine + throughputs() + annotatedHits() + limits() + diagnostics() + others();
    }

    private String throughputs() {
        return table(
                List.of("Calls/µs", "LRU", "Caffeine", "cache2k", "To Caffeine", "To faster peer", "Bytes a call"),
                cells.stream().filter(cell -> cell.unit().equals(Cell.THROUGHPUT) && !isLimit(cell)),
                cell -> List.of(
                        number(value(cell, LRU)),
                        number(value(cell, CAFFEINE)),
                        number(value(cell, CACHE2K)),
                        ratio(toCaffeine(cell)),
                        ratio(toFasterPeer(cell)),
                        COLUMNS.stream()
                                .map(provider ->
                                        format("%.0f", scores.of(cell, provider).bytesPerCall()))
                                .collect(joining(" / "))));
    }

    private String annotatedHits() {
        double[] toCaffeine = annotatedHits(this::toCaffeine);
        double[] toFasterPeer = annotatedHits(this::toFasterPeer);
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

    private double[] annotatedHits(ToDoubleFunction<Cell> ratio) {
        return cells.stream()
                .filter(cell -> cell.group().equals(Cells.ANNOTATED_HITS))
                .mapToDouble(ratio)
                .filter(Double::isFinite)
                .toArray();
    }

    private String limits() {
        return table(
                List.of("With no cache", "Calls/µs"),
                cells.stream().filter(Report::isLimit),
                cell -> List.of(number(value(cell, LRU))));
    }

    private static boolean isLimit(Cell cell) {
        return cell.group().equals(Cells.LIMITS);
    }

    private String diagnostics() {
        return table(
                List.of("Calls/µs", "Default", "Without diagnostics", "Their cost"),
                cells.stream().filter(cell -> Double.isFinite(value(cell, BARE))),
                cell -> List.of(
                        number(value(cell, LRU)),
                        number(value(cell, BARE)),
                        format("%.0f%%", 100 * (value(cell, BARE) / value(cell, LRU) - 1))));
    }

    private String others() {
        return table(
                List.of("Measure", "LRU", "Caffeine", "cache2k", "Unit"),
                cells.stream().filter(cell -> !cell.unit().equals(Cell.THROUGHPUT)),
                cell -> List.of(
                        number(value(cell, LRU)),
                        number(value(cell, CAFFEINE)),
                        number(value(cell, CACHE2K)),
                        cell.unit()));
    }

    private double toCaffeine(Cell cell) {
        return value(cell, LRU) / value(cell, CAFFEINE);
    }

    private double toFasterPeer(Cell cell) {
        return value(cell, LRU)
                / DoubleStream.of(value(cell, CAFFEINE), value(cell, CACHE2K))
                        .filter(Double::isFinite)
                        .max()
                        .orElse(Double.NaN);
    }

    private double value(Cell cell, Provider provider) {
        return scores.of(cell, provider).value();
    }

    private static String table(List<String> heads, Stream<Cell> cells, Function<Cell, List<String>> columns) {
        String rows = cells.map(cell -> "| " + cell.name() + " " + row(columns.apply(cell)))
                .collect(joining());
        return rows.isEmpty() ? "" : "\n" + row(heads) + "|---" + "|--:".repeat(heads.size() - 1) + "|\n" + rows;
    }

    private static String row(List<String> columns) {
        return "| " + String.join(" | ", columns) + " |\n";
    }

    private static String number(double value) {
        return format(value < 100 ? "%.2f" : "%,.0f", value);
    }

    private static String ratio(double value) {
        return format("%.1fx", value);
    }

    private static String format(String pattern, double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, pattern, value);
    }
}
