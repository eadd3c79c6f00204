package dev.lru.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipFile;
import org.springframework.util.Assert;
import org.tukaani.xz.XZInputStream;

/** Recorded requests, of which at most the first {@code limit} are used. */
public record Trace(String name, Reader reader, int limit) {

    private static final int MOST_REQUESTS = 2_000_000;
    private static final String SIMULATOR_TRACES = "com/github/benmanes/caffeine/cache/simulator/parser/";

    /** A file of keys, one a line, compressed if its name ends in {@code .gz} or {@code .xz}. */
    public static Trace of(Path file) {
        String name = file.getFileName().toString();
        return new Trace(name, limit -> read(name, Files.newInputStream(file), Format.LINES, limit), MOST_REQUESTS);
    }

    /** One of those that Caffeine's simulator ships. */
    static Trace in(Path jar, String name, String entry, Format format) {
        return new Trace(
                name,
                limit -> {
                    try (ZipFile zip = new ZipFile(jar.toFile())) {
                        var found = zip.getEntry(SIMULATOR_TRACES + entry);
                        Assert.state(found != null, () -> jar + " has no trace " + entry);
                        return read(entry, zip.getInputStream(found), format, limit);
                    }
                },
                MOST_REQUESTS);
    }

    public Trace first(int requests) {
        return new Trace(name, reader, requests);
    }

    public long[] keys() {
        try {
            long[] keys = reader.read(limit);
            Assert.state(keys.length > 0, () -> "The trace " + name + " is empty");
            return keys;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the trace " + name, e);
        }
    }

    private static long[] read(String file, InputStream raw, Format format, int limit) throws IOException {
        try (raw;
                InputStream in = file.endsWith(".gz")
                        ? new GZIPInputStream(raw)
                        : file.endsWith(".xz") ? new XZInputStream(raw) : raw) {
            if (format == Format.LINES) {
                return new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))
                        .lines()
                        .limit(limit)
                        .mapToLong(Trace::key)
                        .toArray();
            }
            int width = format == Format.INTS ? Integer.BYTES : Long.BYTES;
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(limit * width));
            return LongStream.generate(format == Format.INTS ? bytes::getInt : bytes::getLong)
                    .limit(bytes.limit() / width)
                    .toArray();
        }
    }

    /** A number stands for itself, and other text for its hash. */
    private static long key(String line) {
        return line.length() < 19 && !line.isEmpty() && line.chars().allMatch(Character::isDigit)
                ? Long.parseLong(line)
                : UUID.nameUUIDFromBytes(line.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
    }

    /** The binary formats are big-endian. */
    enum Format {
        LINES,
        INTS,
        LONGS
    }

    @FunctionalInterface
    interface Reader {
        long[] read(int limit) throws IOException;
    }
}
