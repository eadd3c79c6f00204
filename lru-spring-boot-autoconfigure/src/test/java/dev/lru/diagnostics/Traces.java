package dev.lru.diagnostics;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.tukaani.xz.XZInputStream;

/** Sequences of requested keys, real and generated. */
public final class Traces {

    private Traces() {}

    /**
     * The first million requests of a real trace, by Jens Wilke of headissue GmbH (CC BY 4.0): {@code web07} and
     * {@code web12} are product pages of a web shop, and {@code orm-busy} is a busy day's database reads. They come in
     * the jar of Caffeine's simulator.
     */
    public static long[] real(String name) throws IOException {
        String path = "/com/github/benmanes/caffeine/cache/simulator/parser/cache2k/" + name + ".trace.xz";
        try (InputStream in = new XZInputStream(requireNonNull(Traces.class.getResourceAsStream(path), path))) {
            IntBuffer keys =
                    ByteBuffer.wrap(in.readNBytes(1_000_000 * Integer.BYTES)).asIntBuffer();
            return generate(keys.limit(), keys::get);
        }
    }

    public static long[] zipf(int requests, int keys, double skew, long seed) {
        double[] cumulative = IntStream.rangeClosed(1, keys)
                .mapToDouble(rank -> Math.pow(rank, -skew))
                .toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        SplittableRandom random = new SplittableRandom(seed);
        return generate(requests, i -> ~Arrays.binarySearch(cumulative, random.nextDouble(cumulative[keys - 1])));
    }

    /** The popular keys move on by one every ten requests. */
    public static long[] drift(int requests, int spread, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return generate(requests, i -> i / 10 + (long) (spread * random.nextExponential()));
    }

    public static long[] loop(int requests, int keys) {
        return generate(requests, i -> i % keys);
    }

    public static long[] neverRepeating(int requests) {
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
