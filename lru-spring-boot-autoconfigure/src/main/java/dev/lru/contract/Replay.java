package dev.lru.contract;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Gives the hit rate that an exact LRU, empty at first, would have on recorded traffic. The file is an operation list
 * or a plain list of keys, one a line, and either may be gzipped. Time grows with the file, and memory only with the
 * entries that the bound holds.
 *
 * <p>The given bound stands in place of both bounds in the file; lifetimes in the file still apply. A file that cannot
 * be understood throws {@link MalformedListException}.
 */
public final class Replay {

    private Replay() {}

    /** Replays a file on a cache of at most the given number of entries. */
    public static ReplayResult atCapacity(Path file, int capacity) throws IOException {
        return run(file, List.of(new Bound(capacity, Settings.NONE))).get(0);
    }

    /** Replays an operation list on a cache of at most the given total weight. */
    public static ReplayResult atMaxWeight(Path file, long maxWeight) throws IOException {
        return run(file, List.of(new Bound(Integer.MAX_VALUE, maxWeight))).get(0);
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
        if (OperationReader.recognizes(rows)) {
            OperationReader reader = new OperationReader(rows);
            simulations = simulations(reader.settings(), bounds);
            for (Operation operation = reader.next(); operation != null; operation = reader.next()) {
                for (Simulation simulation : simulations) {
                    simulation.apply(operation);
                }
            }
        } else {
            KeyReader reader = new KeyReader(rows);
            simulations = simulations(Settings.UNBOUNDED, bounds);
            for (String key = reader.next(); key != null; key = reader.next()) {
                for (Simulation simulation : simulations) {
                    simulation.request(key);
                }
            }
        }
        return simulations.stream().map(Simulation::result).toList();
    }

    private static List<Simulation> simulations(Settings recorded, List<Bound> bounds) {
        return bounds.stream()
                .map(bound -> new Simulation(bound.inPlaceOf(recorded)))
                .toList();
    }

    /** A bound to replay at. */
    record Bound(int capacity, long maxWeight) {
        Bound {
            if (capacity < 0 || maxWeight < 0) {
                throw new IllegalArgumentException(
                        "A bound cannot be negative, but is " + Math.min(capacity, maxWeight));
            }
        }

        Settings inPlaceOf(Settings recorded) {
            if (maxWeight != Settings.NONE && !recorded.isWeighted()) {
                throw new IllegalArgumentException("The file has no max-weight line, so it was not recorded on a cache"
                        + " that weighs its entries: replay it at a capacity");
            }
            return recorded.withCapacity(capacity).withMaxWeight(maxWeight);
        }
    }
}
