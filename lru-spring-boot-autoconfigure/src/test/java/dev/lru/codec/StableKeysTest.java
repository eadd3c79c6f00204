package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;

class StableKeysTest {

    // The names have one hash code.
    record Aa(int id) {}

    record BB(int id) {}

    @Test
    void keysThatAreEasilyConfusedDiffer() {
        assertThat(Stream.of(
                                1,
                                1L,
                                "1",
                                "\uD800",
                                "\uD801",
                                new Aa(1),
                                new BB(1),
                                new SimpleKey("a", "bc"),
                                new SimpleKey("ab", "c"),
                                List.of("a", "bc"),
                                Set.of("a", "bc"),
                                Map.of("a", "bc"),
                                PageRequest.of(1, 2),
                                PageRequest.of(2, 1),
                                new Date(0),
                                Timestamp.from(Instant.ofEpochSecond(0, 1)),
                                Timestamp.from(Instant.ofEpochSecond(0, 2)),
                                GregorianCalendar.from(Instant.EPOCH.atZone(ZoneId.of("UTC"))),
                                GregorianCalendar.from(Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo"))))
                        .map(key -> ByteBuffer.wrap(StableKeys.bytesOf(key))))
                .doesNotHaveDuplicates();
    }

    @Test
    void randomKeysHaveTheSameBytesJustIfTheyAreEqual() {
        Random random = new Random(27);
        Map<Object, ByteBuffer> byKey = new HashMap<>();
        Map<ByteBuffer, Object> byBytes = new HashMap<>();

        for (int i = 0; i < 20_000; i++) {
            Object key = new SimpleKey(randomPart(random, 3));
            ByteBuffer bytes = ByteBuffer.wrap(StableKeys.bytesOf(key));
            assertThat(byKey.computeIfAbsent(key, first -> bytes)).as("%s", key).isEqualTo(bytes);
            assertThat(byBytes.computeIfAbsent(bytes, first -> key)).isEqualTo(key);
        }
        assertThat(byKey).hasSizeBetween(2_000, 15_000);
    }

    @Test
    void aKeyWhoseEqualityIsUnknownHasNoBytes() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);

        assertThat(Stream.of(new Object(), Set.of(1, new Object()), cycle).map(StableKeys::bytesOf))
                .containsOnlyNulls();
    }

    private static Object randomPart(Random random, int depth) {
        int kind = random.nextInt(depth == 0 ? 1 : 5);
        if (kind == 0) {
            return Arrays.asList(null, 0, 0L, "", "a").get(random.nextInt(5));
        }
        List<Object> parts = Stream.generate(() -> randomPart(random, depth - 1))
                .limit(random.nextInt(3))
                .toList();
        Map<Object, Object> map = new LinkedHashMap<>();
        parts.forEach(part -> map.put(part, random.nextInt(2)));
        return List.of(parts, new LinkedHashSet<>(parts), map, Optional.of(parts))
                .get(kind - 1);
    }
}
