package dev.lru.sql;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** What the endpoint shows of the statements so far. It holds no value, and a bounded number of texts. */
final class Findings {

    static final int MOST_PUZZLES = 100;

    private static final int MOST_WRITES = 5_000;
    private static final int WRITES_SHOWN = 20;

    private record Counts(LongAdder runs, LongAdder evicted) {}

    private final Map<String, Counts> writes = new ConcurrentHashMap<>();
    private final Map<List<String>, LongAdder> puzzles = new ConcurrentHashMap<>();
    private final LongAdder allPuzzles = new LongAdder();

    void countWrite(String summary, int evicted) {
        Counts counts = writes.size() < MOST_WRITES
                ? writes.computeIfAbsent(summary, same -> new Counts(new LongAdder(), new LongAdder()))
                : writes.get(summary);
        if (counts != null) {
            counts.runs.increment();
            counts.evicted.add(evicted);
        }
    }

    /** Call it each time that the plan's labels are used. */
    void countIfPuzzling(SqlPlan plan) {
        if (plan.puzzle() != null) {
            allPuzzles.increment();
            List<String> key =
                    List.of(plan.puzzle(), plan.written().contains(TableLabels.EVERY_TABLE) ? "writes" : "reads");
            if (!puzzles.containsKey(key) && puzzles.size() >= MOST_PUZZLES) {
                // What a migration ran once at start-up must not keep the frequent statements out.
                puzzles.entrySet().stream()
                        .min(Comparator.comparingLong(
                                puzzle -> puzzle.getValue().sum()))
                        .ifPresent(rarest -> puzzles.remove(rarest.getKey()));
            }
            puzzles.computeIfAbsent(key, same -> new LongAdder()).increment();
        }
    }

    void describeIn(Map<String, Object> json) {
        json.put(
                "writes",
                ranked(
                        writes.entrySet().stream()
                                .map(write -> Map.of(
                                        "write", write.getKey(),
                                        "runs", write.getValue().runs.sum(),
                                        "evicted", write.getValue().evicted.sum())),
                        "evicted",
                        WRITES_SHOWN));
        json.put("notUnderstoodRuns", allPuzzles.sum());
        json.put(
                "notUnderstood",
                ranked(
                        puzzles.entrySet().stream()
                                .map(puzzle -> Map.of(
                                        "sql", puzzle.getKey().get(0),
                                        "countsAs", puzzle.getKey().get(1) + " everything",
                                        "runs", puzzle.getValue().sum())),
                        "runs",
                        MOST_PUZZLES));
    }

    private static List<Map<String, Object>> ranked(Stream<Map<String, Object>> rows, String count, int most) {
        return rows.sorted(Comparator.comparingLong(row -> -(Long) requireNonNull(row.get(count))))
                .limit(most)
                .<Map<String, Object>>map(TreeMap::new)
                .toList();
    }
}
