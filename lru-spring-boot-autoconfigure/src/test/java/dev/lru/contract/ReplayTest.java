package dev.lru.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lru.diagnostics.Traces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {

    private static final long NONE = Bounds.NONE;

    @ParameterizedTest
    @CsvSource({
        "web12, 95607, 200, 42106",
        "web12, 95607, 300, 46860",
        "web12, 95607, 400, 50512",
        "web12, 95607, 800, 59229",
        "web12, 95607, 1200, 63917",
        "web12, 95607, 3000, 73125",
        "web07, 76118, 16384, 55146"
    })
    void realTracesGiveTheKnownHits(String trace, long requests, int capacity, long hits, @TempDir Path folder)
            throws IOException {
        Path keys = Files.write(
                folder.resolve(trace),
                Arrays.stream(Traces.real(trace)).mapToObj(Long::toString).toList());

        assertThat(Replay.atCapacity(keys, capacity)).isEqualTo(new ReplayResult(requests, hits));
    }

    @Test
    void aListOfKeysFillsOnEachMiss() throws IOException {
        byte[] keys = "1\n2\n1\n3\n2\n".getBytes(UTF_8);

        assertThat(Texts.replay(keys, 0, NONE).hits()).isZero();
        assertThat(Texts.replay(keys, 2, NONE).hitRate()).isEqualTo(0.2);
        assertThat(Texts.replay(keys, 3, NONE).hits()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "10, 0", "20, 0", "80, 0", "0, 0", "5, 0", "2147483647, 7", "2147483647, 60", "2147483647, 900"
    })
    void aRecordingPredictsWhatTheApplicationGetsAtAnotherBound(int capacity, long weight) throws IOException {
        long maxWeight = weight == 0 ? NONE : weight;
        long lifetime = Duration.ofSeconds(30).toNanos();
        Bounds plain = Bounds.ofCapacity(20).withMaxWeight(100);
        for (Bounds recorded : new Bounds[] {
            plain,
            plain.withAfterWrite(lifetime),
            plain.withAfterAccess(lifetime),
            plain.withAfterWrite(lifetime).withAfterAccess(lifetime / 2)
        }) {
            StringBuilder recording = new StringBuilder();
            runApplication(recorded, recording);

            ReplayResult real =
                    runApplication(recorded.withCapacity(capacity).withMaxWeight(maxWeight), new StringBuilder());

            assertThat(Texts.replay(recording.toString().getBytes(UTF_8), capacity, maxWeight))
                    .isEqualTo(real);
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a recorded hit fills            | 2 | 1 | get 1 hit/get 1 hit
            a miss waits for its put        | 2 | 1 | get 1 miss/get 1 miss/put 1/get 1 hit
            a needless fill is left out     | 2 | 2 | put 1/get 1 miss/put 2/put 1/put 3/get 2
            only one put is left out        | 2 | 2 | put 1/get 1 miss/put 2/put 1/put 1/put 3/get 1
            an update after a hit promotes  | 2 | 2 | put 1/get 1 hit/put 2/put 1/put 3/get 1
            a capacity ignores weights      | 2 | 1 | max-weight 5/put 1 weight=9/get 1
            a zero lifetime stores nothing  | 2 | 0 | expire-after-write 0s/put 1/get 1
            """)
    void fills(String name, int capacity, long hits, String lines) throws IOException {
        assertThat(Texts.replay(list(lines), capacity, NONE).hits()).isEqualTo(hits);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a fill costs its load             | 2 | 3 | get 1 miss/put 1 load=3ms/get 1 hit
            a fill that is left out is free   | 2 | 3 | put 1 load=3ms/get 1 miss/put 1 load=5ms
            a new miss costs the last load    | 1 | 14 | put 1 load=3ms/put 1 load=5ms/put 2 load=1ms/get 1 hit
            an unknown key costs the mean     | 9 | 9 | get 9 hit/put 1 load=2ms/put 2 load=4ms
            a put without a load is free      | 2 | 3 | put 1 load=3ms/put 1/put 2
            """)
    void loadTimes(String name, int capacity, long millis, String lines) throws IOException {
        byte[] list = ("lru-operations 2\n" + lines.replace('/', '\n')).getBytes(UTF_8);

        assertThat(Texts.replay(list, capacity, NONE).loadTime()).contains(Duration.ofMillis(millis));
    }

    @Test
    void showsWhatKeepRecentWouldSave(@TempDir Path directory) throws IOException {
        StringBuilder recording = new StringBuilder();
        OperationWriter writer = new OperationWriter(recording).capacity(50).maxWeight(500);
        ReferenceModel cache = new ReferenceModel(Bounds.ofCapacity(50));
        Random random = new Random(1);
        long loadNanos = 0;
        for (int step = 0; step < 10_000; step++) {
            long key = random.nextInt(200);
            if (cache.get(key) != null) {
                writer.hit(key, 10);
            } else {
                long nanos = key < 20 ? 100_000_000 : 1_000_000;
                cache.put(key, new ContractValue(0, 10));
                writer.miss(key).put(key, 10, nanos);
                loadNanos += nanos;
            }
        }
        Path file = Files.writeString(directory.resolve("pages.ops"), recording);

        ReplayComparison comparison = Replay.compareAtCapacity(file, 50, 0.1);

        assertThat(comparison.exact()).isEqualTo(Replay.atCapacity(file, 50));
        assertThat(comparison.exact().loadTime()).contains(Duration.ofNanos(loadNanos));
        assertThat(comparison.keepRecent().loadTime().orElseThrow()).isLessThan(Duration.ofNanos(loadNanos / 5));
        assertThat(Replay.compareAtMaxWeight(file, 500, 0.1)
                        .keepRecent()
                        .loadTime()
                        .orElseThrow())
                .isLessThan(Duration.ofNanos(loadNanos / 5));
        assertThat(Replay.compareAtCapacity(file, 50, 1).keepRecent()).isEqualTo(comparison.exact());
    }

    @Test
    void hugeWeightsDoNotOverflow() throws IOException {
        long huge = Long.MAX_VALUE - 1;

        byte[] list = list("max-weight 1/put 1 weight=" + huge + "/put 2 weight=" + huge + "/get 2/get 1");

        assertThat(Texts.replay(list, 9, huge)).isEqualTo(new ReplayResult(2, 1));
    }

    @Test
    void aWindowWithoutRequestsHasAHitRateOfZero() throws IOException {
        assertThat(Texts.replay(list(""), 1, NONE).hitRate()).isZero();
    }

    @Test
    void refusesABoundThatMeansNothing() {
        assertThatIllegalArgumentException().isThrownBy(() -> Texts.replay(list("get 1"), -1, NONE));
        assertThatIllegalArgumentException().isThrownBy(() -> Texts.replay(list("max-weight 1"), 1, -1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Texts.replay(list("get 1"), 1, 0))
                .withMessageContaining("no max-weight line");
    }

    private static byte[] list(String lines) {
        return ("lru-operations 1\n" + lines.replace('/', '\n')).getBytes(UTF_8);
    }

    /** Always the same reads, updates and evictions. Every tenth key has a result that is never stored. */
    private static ReplayResult runApplication(Bounds settings, StringBuilder recording) {
        ReferenceModel cache = new ReferenceModel(settings);
        OperationWriter writer = new OperationWriter(recording).settings(settings);
        Random random = new Random(5);
        long requests = 0;
        long hits = 0;
        for (int step = 0; step < 3000; step++) {
            long key = random.nextInt(1 + random.nextInt(100));
            ContractValue value = new ContractValue(0, key % 9);
            int roll = random.nextInt(1000);
            boolean stores = roll < 50;
            if (roll >= 200) {
                requests++;
                if (cache.get(key) != null) {
                    hits++;
                    writer.hit(key, value.weight());
                } else {
                    writer.miss(key);
                    stores = true;
                }
            } else if (roll >= 100) {
                cache.advance(Duration.ofSeconds(3).toNanos());
                writer.advance(Duration.ofSeconds(3));
            } else if (roll >= 52) {
                cache.remove(key);
                writer.remove(key);
            } else if (roll >= 50) {
                cache.clear();
                writer.clear();
            }
            if (stores && key % 10 != 9) {
                cache.put(key, value);
                writer.put(key, value.weight());
            }
        }
        return new ReplayResult(requests, hits);
    }
}
