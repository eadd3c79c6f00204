package dev.lru.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Sequences of requested keys, real and generated. */
public final class Traces {

    private Traces() {}

    /**
     * Product page requests at a web shop, by Jens Wilke of headissue GmbH (CC BY 4.0). They are not part of the
     * project, so the calling test skips where they are missing.
     */
    public static Path file(String name) {
        Path file = Path.of("../../shared/traces", name + ".txt.gz");
        assumeTrue(
                Files.exists(file), () -> "The trace " + file.toAbsolutePath().normalize() + " is missing");
        return file;
    }

    public static long[] real(String name) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file(name)))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .mapToLong(Long::parseLong)
                    .toArray();
        }
    }

    static long[] zipf(int requests, int keys, double skew, long seed) {
        double[] cumulative = IntStream.rangeClosed(1, keys)
                .mapToDouble(rank -> Math.pow(rank, -skew))
                .toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        SplittableRandom random = new SplittableRandom(seed);
        return generate(requests, i -> ~Arrays.binarySearch(cumulative, random.nextDouble(cumulative[keys - 1])));
    }

    /** The popular keys move on by one every ten requests. */
    static long[] drift(int requests, int spread, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return generate(requests, i -> i / 10 + (long) (spread * random.nextExponential()));
    }

    static long[] loop(int requests, int keys) {
        return generate(requests, i -> i % keys);
    }

    static long[] neverRepeating(int requests) {
        return generate(requests, i -> 1_000_000_000L + i);
    }

    /** Takes turns of {@code turn} requests from each of two traces, whose keys it keeps apart. */
    static long[] mix(long[] first, long[] second, int turn) {
        return generate(2 * first.length, i -> {
            int position = i / (2 * turn) * turn + i % turn;
            return i / turn % 2 == 0 ? 2 * first[position] : 2 * second[position] + 1;
        });
    }

    private static long[] generate(int requests, IntToLongFunction key) {
        return IntStream.range(0, requests).mapToLong(key).toArray();
    }
}
