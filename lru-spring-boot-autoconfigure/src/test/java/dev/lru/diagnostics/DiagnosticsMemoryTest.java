package dev.lru.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.core.Lru;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;
import org.openjdk.jol.info.GraphLayout;

class DiagnosticsMemoryTest {

    static {
        System.setProperty("jol.magicFieldOffset", "true");
        System.setProperty("jol.skipDynamicAttach", "true");
        System.setProperty("jol.skipHotspotSAAttach", "true");
    }

    @Test
    void anUnusedCacheCostsAboutAKilobyteMore() {
        assertThat(bytesAdded(1_000_000, new long[0])).isLessThan(1_200);
    }

    @Test
    void memoryIsFixedWhateverTheTraffic() {
        assertThat(bytesAdded(2_000, Traces.neverRepeating(300_000))).isLessThan(600_000);
    }

    @Test
    void neitherHistoryNorAFinishedRecordingKeepsAKeyAlive() {
        Watched cache = Watched.withCapacity(1);
        cache.diagnostics.record(2);
        WeakReference<Object> key = new WeakReference<>(put(cache, new StringBuilder("a")));
        cache.lru.put("b", 2);

        await().until(() -> {
            System.gc();
            return key.get() == null;
        });
        assertThat(cache.diagnostics.lastRemoval("a")).isPresent();
    }

    private static Object put(Watched cache, Object key) {
        cache.lru.put(key, key);
        return key;
    }

    private static long bytesAdded(int capacity, long[] trace) {
        Lru<Long, Boolean> plain =
                Lru.<Long, Boolean>builder().capacity(capacity).build();
        Lru<Long, Boolean> watched =
                Lru.<Long, Boolean>builder().capacity(capacity).build();
        CacheDiagnostics diagnostics = new Diagnostics(false).watch(watched);
        for (long key : trace) {
            plain.put(key, true);
            watched.put(key, true);
        }
        return GraphLayout.parseInstance(diagnostics).totalSize()
                - GraphLayout.parseInstance(plain).totalSize();
    }
}
