package dev.lru.benchmarks.budget;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lru.budget.MemoryBudget;
import dev.lru.core.Lru;
import dev.lru.core.internal.Bookkeeping;
import dev.lru.core.size.RetainedSize;
import dev.lru.diagnostics.Diagnostics;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * Compares the load time that {@code lru.memory} leaves with the best fixed split of the same bytes, and with Caffeine.
 * It counts on a simulated clock, so the hardware does not matter.
 *
 * <p>Each argument is a gzipped file of one decimal key a line, and drives one cache. Generated traffic drives further
 * caches, up to seven. Each mix draws every cache's value size and load time anew.
 */
public final class BudgetMix {

    private static final int CACHES = 7;
    private static final int MIXES = 6;
    private static final int[] BUDGET_MEGABYTES = {16, 64};
    private static final int MOST_REQUESTS = 500_000;
    private static final int PIECES = 2_048;

    /** Of the logarithm of the load time, where that varies by key. */
    private static final double SIGMA = 1.5;

    /** Values of one length are all the same array. A load copies it, so that each entry owns its value. */
    private static final Map<Integer, byte[]> VALUES = new HashMap<>();

    private long nanos;
    private final List<Source> sources = new ArrayList<>();

    /** One cache's traffic, and what its loads give and cost. */
    private record Source(long[] keys, double typicalBytes, double meanNanos) {

        byte[] value(long key) {
            double bytes = typicalBytes * Math.exp(0.5 * new SplittableRandom(key).nextGaussian());
            return VALUES.computeIfAbsent(64 * (int) Math.ceil(bytes / 64), byte[]::new);
        }

        long loadNanos(long key, double sigma) {
            return (long) (meanNanos * Math.exp(sigma * new SplittableRandom(~key).nextGaussian() - sigma * sigma / 2));
        }
    }

    private interface Loading extends BiFunction<Long, Function<Long, byte[]>, byte[]> {}

    private BudgetMix(List<long[]> traces, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (long[] keys : traces) {
            // From 200 bytes to 20 KB, and from 1 ms to 100 ms.
            sources.add(new Source(
                    keys, 200 * Math.pow(100, random.nextDouble()), 1e6 * Math.pow(100, random.nextDouble())));
        }
    }

    public static void main(String[] files) throws IOException {
        List<long[]> traces = new ArrayList<>();
        for (String file : files) {
            traces.add(read(Path.of(file)));
        }
        traces.addAll(generated().subList(0, Math.max(0, CACHES - files.length)));
        System.out.println("Mix   MB  Budget/best split  Budget/Caffeine  Best split/Caffeine  Keep-recent/Caffeine"
                + "  No bound/Caffeine");
        List<double[]> rows = new ArrayList<>();
        for (int seed = 1; seed <= MIXES; seed++) {
            for (int megabytes : BUDGET_MEGABYTES) {
                double[] row = new BudgetMix(traces, seed).ratios((long) megabytes << 20);
                print("%3d %4d".formatted(seed, megabytes), row);
                rows.add(row);
            }
        }
        print(
                "Mean",
                overColumns(
                        rows,
                        column -> Math.exp(Arrays.stream(column).map(Math::log).sum() / rows.size())));
        print("Worst", overColumns(rows, column -> Arrays.stream(column).max().orElseThrow()));
    }

    /** In the last two, load times vary by key. */
    private double[] ratios(long bytes) {
        double budget = replay(budgeted(bytes, 1), 0);
        double best = bestFixedSplit(bytes);
        double caffeine = replay(caffeine(bytes), 0);
        double varied = replay(caffeine(bytes), SIGMA);
        double keepRecent = replay(budgeted(bytes, 0.1), SIGMA);
        return new double[] {
            budget / best, budget / caffeine, best / caffeine, keepRecent / varied, firstLoads() / varied
        };
    }

    /** The load time that no cache of any size could save. */
    private double firstLoads() {
        return sources.stream()
                .mapToDouble(source -> Arrays.stream(source.keys)
                        .distinct()
                        .map(key -> source.loadNanos(key, SIGMA))
                        .sum())
                .sum();
    }

    private List<Loading> budgeted(long bytes, double keepRecent) {
        MemoryBudget budget = MemoryBudget.shared(bytes, new Diagnostics(false));
        List<Loading> caches = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            Lru<Long, byte[]> cache = Lru.<Long, byte[]>builder()
                    .keepRecentShare(keepRecent)
                    .clock(() -> nanos)
                    .build();
            budget.add("cache" + i, cache);
            caches.add(cache::get);
        }
        return caches;
    }

    private List<Loading> caffeine(long bytes) {
        List<Loading> caches = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            Cache<Long, byte[]> cache = Caffeine.newBuilder()
                    .executor(Runnable::run)
                    .maximumWeight(bytes / sources.size())
                    .<Long, byte[]>weigher(BudgetMix::weight)
                    .build();
            caches.add(cache::get);
        }
        return caches;
    }

    /** The peers pay for an entry what an exact order does here, and nothing for diagnostics. */
    private static int weight(Long key, byte[] value) {
        return (int) RetainedSize.of(key, value) + Bookkeeping.ENTRY;
    }

    /** Spreads every trace evenly over the same time, and returns the time spent in loads. */
    private double replay(List<Loading> caches, double sigma) {
        long start = nanos;
        int[] done = new int[sources.size()];
        for (long step = 1; step <= MOST_REQUESTS; step++) {
            for (int i = 0; i < done.length; i++) {
                Source source = sources.get(i);
                if (done[i] < step * source.keys.length / MOST_REQUESTS) {
                    caches.get(i).apply(source.keys[done[i]++], key -> {
                        nanos += source.loadNanos(key, sigma);
                        return source.value(key).clone();
                    });
                }
            }
        }
        return nanos - start;
    }

    /** The least load time of exact LRUs over every split of the bytes into pieces, chosen with hindsight. */
    private double bestFixedSplit(long bytes) {
        double[] least = new double[PIECES + 1];
        for (Source source : sources) {
            long[] misses = missesByPieces(source, (double) bytes / PIECES);
            for (int total = PIECES; total >= 0; total--) {
                double best = Double.MAX_VALUE;
                for (int own = 0; own <= total; own++) {
                    best = Math.min(best, least[total - own] + misses[own] * source.meanNanos);
                }
                least[total] = best;
            }
        }
        return least[PIECES];
    }

    /** A request hits if its key and all that were used since fit. A Fenwick tree adds those up, by their last use. */
    private static long[] missesByPieces(Source source, double pieceBytes) {
        int requests = source.keys.length;
        long[] tree = new long[requests + 1];
        long[] hits = new long[PIECES + 2];
        Map<Long, Integer> lastUses = new HashMap<>();
        for (int now = 1; now <= requests; now++) {
            long key = source.keys[now - 1];
            int weight = weight(key, source.value(key));
            Integer last = lastUses.put(key, now);
            if (last != null) {
                long needed = 0;
                for (int node = last; node <= requests; node += Integer.lowestOneBit(node)) {
                    needed += tree[node];
                }
                hits[(int) Math.min(PIECES + 1, Math.ceil(needed / pieceBytes))]++;
                add(tree, last, -weight);
            }
            add(tree, now, weight);
        }
        Arrays.parallelPrefix(hits, Long::sum);
        return Arrays.stream(hits).map(some -> requests - some).toArray();
    }

    private static void add(long[] tree, int position, long amount) {
        for (int node = position; node > 0; node &= node - 1) {
            tree[node] += amount;
        }
    }

    private static List<long[]> generated() {
        SplittableRandom random = new SplittableRandom(0);
        return List.of(
                zipf(200_000, 50_000, 0.9, random),
                keys(100_000, i -> i % 2_000),
                keys(150_000, i -> i / 20 + (long) (1_000 * random.nextExponential())),
                keys(50_000, i -> random.nextInt(10) == 0 ? -1 - random.nextInt(100) : i),
                zipf(300_000, 30_000, 0.7, random),
                zipf(40_000, 3_000, 0.8, random),
                zipf(200_000, 100_000, 1.1, random));
    }

    private static long[] zipf(int requests, int keys, double skew, SplittableRandom random) {
        double[] cumulative = new double[keys];
        for (int rank = 0; rank < keys; rank++) {
            cumulative[rank] = (rank == 0 ? 0 : cumulative[rank - 1]) + Math.pow(rank + 1, -skew);
        }
        return keys(requests, i -> ~Arrays.binarySearch(cumulative, random.nextDouble(cumulative[keys - 1])));
    }

    private static long[] keys(int requests, IntToLongFunction key) {
        return IntStream.range(0, requests).mapToLong(key).toArray();
    }

    private static long[] read(Path file) throws IOException {
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8))) {
            return lines.lines().limit(MOST_REQUESTS).mapToLong(Long::parseLong).toArray();
        }
    }

    private static double[] overColumns(List<double[]> rows, Function<double[], Double> summary) {
        return IntStream.range(0, rows.get(0).length)
                .mapToDouble(column -> summary.apply(
                        rows.stream().mapToDouble(row -> row[column]).toArray()))
                .toArray();
    }

    private static void print(String label, double[] ratios) {
        System.out.printf(
                Locale.ROOT,
                "%-8s %18.3f %16.3f %20.3f %21.3f %18.3f%n",
                label,
                ratios[0],
                ratios[1],
                ratios[2],
                ratios[3],
                ratios[4]);
    }
}
