package dev.lru.benchmarks;

import dev.lru.benchmarks.Catalogue.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A file of keys, one a line, gzipped if its name ends in {@code .gz}. */
final class Trace {

    private Trace() {}

    /** Returns a request for each line, which becomes its title. */
    static Keys requests(Path file) {
        try (InputStream raw = Files.newInputStream(file);
                InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
            return new Keys(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> new Request(null, line, null))
                    .toArray());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the trace " + file, e);
        }
    }

    /** Replays the file once through an annotated method, from an empty cache. */
    static double hitPercent(Application application, Path file) {
        Catalogue catalogue = application.reuse(context -> {}).getBean(Catalogue.class);
        Keys requests = requests(file);
        int hits = 0;
        for (int i = 0; i < requests.length(); i++) {
            catalogue.stringArgument(((Request) requests.next()).title());
            hits += catalogue.takeLoaded() ? 0 : 1;
        }
        return 100.0 * hits / requests.length();
    }
}
