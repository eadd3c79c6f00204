package dev.lru.budget;

import static dev.lru.budget.Caches.KB;
import static dev.lru.budget.Caches.MB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Named.named;

import dev.lru.core.Lru;
import dev.lru.core.LruBuilder;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Write;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jol.info.GraphStats;

/** Holds what is counted against what JOL finds, with values so small that bookkeeping is most of it. */
class OverheadTest {

    static {
        System.setProperty("jol.magicFieldOffset", "true");
        System.setProperty("jol.skipDynamicAttach", "true");
        System.setProperty("jol.skipHotspotSAAttach", "true");
    }

    @AutoClose
    private final Caches caches = Caches.sharing(2 * MB);

    static Stream<Named<UnaryOperator<LruBuilder<Object, Object>>>> theBudgetCountsBookkeeping() {
        return Stream.of(
                named("plain", builder -> builder),
                named("keep-recent", builder -> builder.keepRecentShare(0.1)),
                named("expiring", builder -> builder.expireAfterWrite(Duration.ofHours(1))));
    }

    @ParameterizedTest
    @MethodSource
    void theBudgetCountsBookkeeping(UnaryOperator<LruBuilder<Object, Object>> settings) {
        for (int i = 0; i < 4; i++) {
            caches.add(settings);
        }
        for (long key = 0; key < 60_000; key++) {
            caches.all.get((int) (key % 4)).put(key, new byte[16]);
        }

        assertThat(retained()).isCloseTo(2L * MB, withinPercentage(15));
    }

    @Test
    void anEntryThatIsOlderThanTheBudgetCountsAsANewOneDoes() {
        Lru<Object, Object> early = Lru.builder().build();
        early.put(1L, new byte[16]);
        caches.budget.add("early", early);
        caches.all.add(early);
        Lru<Object, Object> late = caches.add();
        late.put(1L, new byte[16]);

        assertThat(caches.share(early).used())
                .isPositive()
                .isEqualTo(caches.share(late).used());
    }

    @Test
    void theBudgetCountsLabels() {
        Entries entries = Entries.of(caches.add());
        for (long key = 0; key < 20_000; key++) {
            long[] labels = {key << 40, key << 40 | 1, key << 40 | 2};
            Guard tagged = new Guard() {
                @Override
                public long[] labels() {
                    return labels;
                }
            };
            entries.write(entries.prepare(Write.Kind.PUT, entries.key(key), new byte[16], null, tagged));
        }

        assertThat(retained()).isCloseTo(2L * MB, withinPercentage(15));
    }

    @Test
    void fortyCachesOf256KilobytesRetainUnder15Megabytes() {
        for (int i = 0; i < 40; i++) {
            caches.diagnostics.watch(caches.add(builder -> builder.maxWeight(256 * KB)));
        }
        for (Lru<Object, Object> cache : caches.all) {
            for (long key = 0; key < 6_000; key++) {
                cache.put(key, new byte[64]);
            }
        }

        assertThat(retained()).isBetween(40L * 256 * KB, 15_000_000L);
    }

    private long retained() {
        return GraphStats.parseInstance(caches).totalSize();
    }
}
