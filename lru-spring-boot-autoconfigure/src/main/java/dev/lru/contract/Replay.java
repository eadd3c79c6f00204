package dev.lru.contract;

import dev.lru.core.order.KeepRecent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Gives the hit rate and load time that a cache, empty at first, would have on recorded traffic: as an exact LRU, or
 * with {@code keep-recent}. The file is an operation list or a plain list of keys, one a line, and either may be
 * gzipped. Time grows with the file. Memory grows with the entries that the bound holds, and with the load times of up
 * to a million keys.
 *
 * <p>The given bound stands in place of both bounds in the file; lifetimes in the file still apply. A file that cannot
 * be understood throws {@link MalformedListException}.
 */
public final class Replay {

    private Replay() {}

    /** Replays a file on a cache of at most the given number of entries. */
    public static ReplayResult atCapacity(Path file, int capacity) throws IOException {
        return run(file, List.of(new Bound(capacity, Bounds.NONE))).get(0);
    }

    /** Replays an operation list on a cache of at most the given total weight. */
    public static ReplayResult atMaxWeight(Path file, long maxWeight) throws IOException {
        return run(file, List.of(new Bound(Integer.MAX_VALUE, maxWeight))).get(0);
    }

    /** Replays a file at a capacity twice: in exact order, and keeping this share, from 0 to 1, of recent entries. */
    public static ReplayComparison compareAtCapacity(Path file, int capacity, double keepRecentShare)
            throws IOException {
        return compare(file, new Bound(capacity, Bounds.NONE), keepRecentShare);
    }

    /** Replays an operation list at a total weight twice, as {@link #compareAtCapacity} does at a capacity. */
    public static ReplayComparison compareAtMaxWeight(Path file, long maxWeight, double keepRecentShare)
            throws IOException {
        return compare(file, new Bound(Integer.MAX_VALUE, maxWeight), keepRecentShare);
    }

    /** Prints the hit rates of a file at the given bounds, as in {@code pages.ops 200 400 16MB}. */
    public static void main(String[] args) {
        System.exit(ReplayCommand.run(List.of(args), System.out, System.err));
    }

    /** Reads the file once for all bounds. */
    static List<ReplayResult> run(Path file, List<Bound> bounds) throws IOException {
        try (InputStream bytes = Files.newInputStream(file);
                Lines lines = new Lines(file.toString(), bytes)) {
            return run(new Rows(lines), bounds);
        }
    }

    static List<ReplayResult> run(Rows rows, List<Bound> bounds) throws IOException {
        List<Simulation> simulations;
        RecordedLoads loads = new RecordedLoads();
        if (OperationReader.recognizes(rows)) {
            OperationReader reader = new OperationReader(rows);
            simulations = simulations(reader.settings(), bounds, loads);
            for (CacheAction operation = reader.next(); operation != null; operation = reader.next()) {
                loads.note(operation);
                for (Simulation simulation : simulations) {
                    simulation.apply(operation);
                }
            }
        } else {
            KeyReader reader = new KeyReader(rows);
            simulations = simulations(Bounds.UNBOUNDED, bounds, loads);
            for (String key = reader.next(); key != null; key = reader.next()) {
                for (Simulation simulation : simulations) {
                    simulation.request(key);
                }
            }
        }
        return simulations.stream().map(Simulation::result).toList();
    }

    private static ReplayComparison compare(Path file, Bound bound, double share) throws IOException {
        List<ReplayResult> results = run(file, List.of(bound, bound.keeping(KeepRecent.share(share))));
        return new ReplayComparison(results.get(0), results.get(1));
    }

    private static List<Simulation> simulations(Bounds recorded, List<Bound> bounds, RecordedLoads loads) {
        return bounds.stream()
                .map(bound -> new Simulation(bound.inPlaceOf(recorded), bound.keepRecent(), loads))
                .toList();
    }

    /** A bound to replay at, and the order in which entries go. */
    record Bound(int capacity, long maxWeight, KeepRecent keepRecent) {
        Bound {
            if (capacity < 0 || maxWeight < 0) {
                throw new IllegalArgumentException(
                        "A bound cannot be negative, but is " + Math.min(capacity, maxWeight));
            }
        }

        Bound(int capacity, long maxWeight) {
            this(capacity, maxWeight, KeepRecent.ALL);
        }

        Bound keeping(KeepRecent recent) {
            return new Bound(capacity, maxWeight, recent);
        }

        Bounds inPlaceOf(Bounds recorded) {
            if (maxWeight != Bounds.NONE && !recorded.isWeighted()) {
                throw new IllegalArgumentException("The file has no max-weight line, so it was not recorded on a cache"
                        + " that weighs its entries: replay it at a capacity");
            }
            return recorded.withCapacity(capacity).withMaxWeight(maxWeight);
        }
    }
}
