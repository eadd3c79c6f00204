package dev.lru.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.contract.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {

    @TempDir
    Path folder;

    @Test
    void replaysToTheHitsOfACacheWithWeightsLifetimesAndEvicts() throws IOException {
        Watched cache = new Watched(builder -> builder.maxWeight(2_000)
                .weigher((key, value) -> (Long) key % 50)
                .expireAfterWrite(Duration.ofSeconds(20)));
        cache.diagnostics.record(Recording.MAX_OPERATIONS);
        long[] trace = Traces.zipf(5_000, 500, 0.8, 1);
        for (int i = 0; i < trace.length; i++) {
            cache.request(trace[i]);
            cache.advance(Duration.ofMillis(100));
            if (i % 17 == 0) {
                cache.lru.remove(trace[i / 2]);
            }
            if (i % 2_000 == 0) {
                cache.lru.clear();
            }
        }

        assertThat(Replay.atMaxWeight(saved(cache), 2_000).hits())
                .isPositive()
                .isEqualTo(cache.lru.stats().hits());
    }

    @Test
    void stopsAtItsLimit() throws IOException {
        Watched cache = Watched.withCapacity(5);
        cache.diagnostics.record(4);
        cache.request(1, 1, 1, 1, 1, 1);

        assertThat(cache.diagnostics.recording().orElseThrow().isRunning()).isFalse();
        assertThat(Replay.atCapacity(saved(cache), 5).requests()).isEqualTo(3);
    }

    @Test
    void keysOfOneHashCodeGetTheirOwnNumbers() throws IOException {
        Watched cache = Watched.withCapacity(5);
        cache.diagnostics.record(10);
        cache.lru.put("Aa", 1);
        cache.lru.get("BB");
        cache.lru.get("Aa");

        assertThat(Replay.atCapacity(saved(cache), 5).hits()).isOne();
    }

    private Path saved(Watched cache) throws IOException {
        return Files.writeString(
                folder.resolve("cache.ops"),
                cache.diagnostics.recording().orElseThrow().text());
    }
}
