package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Runs seeded programs on stock Spring with Caffeine and on this cache. {@code -Dparity.seed} is the first program's
 * seed, and {@code -Dparity.programs} their number. Programs with an odd seed take their connections lazily.
 */
class GeneratedProgramsTest {

    private static final long SEED = Long.getLong("parity.seed", 1);
    private static final int PROGRAMS = Integer.getInteger("parity.programs", 1_000);

    @AutoClose
    private static final ProgramHost STOCK = ProgramHost.start(Stack.STOCK, false);

    @Test
    void everyDifferenceFromStockSpringIsAllowedByARule() {
        Map<String, String> reports = new TreeMap<>();
        int reads = 0;
        int exactReads = 0;
        try (ProgramHost eager = ProgramHost.start(Stack.LRU, false);
                ProgramHost lazy = ProgramHost.start(Stack.LRU, true);
                ProgramHost lazyStock = ProgramHost.start(Stack.STOCK, true)) {
            for (long seed : LongStream.range(SEED, SEED + PROGRAMS).toArray()) {
                Function<List<ProgramStep>, ProgramComparison> compare = program -> seed % 2 == 0
                        ? ProgramComparison.of(program, STOCK, eager)
                        : ProgramComparison.of(program, lazyStock, lazy);
                ProgramComparison whole = compare.apply(ProgramStep.program(seed));
                reads += whole.reads();
                exactReads += whole.exactReads();
                whole.difference()
                        .ifPresent(
                                found -> reports.computeIfAbsent(found.kind(), kind -> report(seed, whole, compare)));
            }
        }
        System.out.printf(
                "%d programs from seed %d: %d of %d reads had no allowance%n", PROGRAMS, SEED, exactReads, reads);
        if (!reports.isEmpty()) {
            fail(String.join("\n\n", reports.values()));
        }
    }

    @Test
    void theComparisonFindsTheStaleValuesOfStockSpring() {
        try (ProgramHost candidate = ProgramHost.start(Stack.STOCK, false)) {
            assertThat(kindsOfDifference(candidate))
                    .contains("Rules 10 and 11: wrong entry", "Rule 15: wrong derived entry");
        }
    }

    @Test
    void theComparisonFindsACacheThatKeepsNothing() {
        try (ProgramHost candidate = ProgramHost.start(Stack.LRU, false, "lru.defaults.capacity=0")) {
            assertThat(kindsOfDifference(candidate))
                    .contains("Rule 12: entry kept in rows", "Rule 12: loads", "Rule 13: entry of a plain store");
        }
    }

    private static Set<String> kindsOfDifference(ProgramHost candidate) {
        return LongStream.range(0, 100)
                .mapToObj(seed -> ProgramComparison.of(ProgramStep.program(seed), STOCK, candidate))
                .flatMap(comparison -> comparison.difference().stream())
                .map(ProgramComparison.Difference::kind)
                .collect(Collectors.toSet());
    }

    /** Takes steps, twists and stops away for as long as the same kind of difference remains. */
    private static String report(
            long seed, ProgramComparison whole, Function<List<ProgramStep>, ProgramComparison> compare) {
        String kind = whole.difference().orElseThrow().kind();
        List<ProgramStep> program = ProgramStep.program(seed);
        ProgramComparison shrunk = whole;
        for (boolean shrinks = true; shrinks; ) {
            shrinks = false;
            for (List<ProgramStep> simpler : simplerThan(program)) {
                ProgramComparison attempt = compare.apply(simpler);
                if (attempt.difference()
                        .filter(found -> found.kind().equals(kind))
                        .isPresent()) {
                    program = simpler;
                    shrunk = attempt;
                    shrinks = true;
                    break;
                }
            }
        }
        return "%s. %s%n  -Dparity.seed=%d -Dparity.programs=1, shrunk:%n%s"
                .formatted(kind, shrunk.difference().orElseThrow().detail(), seed, shrunk.trace());
    }

    private static List<List<ProgramStep>> simplerThan(List<ProgramStep> program) {
        List<List<ProgramStep>> simpler = new ArrayList<>();
        for (int index = program.size() - 1; index >= 0; index--) {
            List<ProgramStep> shorter = new ArrayList<>(program);
            shorter.remove(index);
            simpler.add(shorter);
        }
        for (ProgramStep step : program) {
            Stream.of(step.withoutTwist(), step.withoutStop())
                    .filter(plainer -> !plainer.equals(step))
                    .forEach(plainer -> simpler.add(program.stream()
                            .map(each -> each == step ? plainer : each)
                            .toList()));
        }
        return simpler;
    }
}
