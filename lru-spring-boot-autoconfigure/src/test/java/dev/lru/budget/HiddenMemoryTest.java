package dev.lru.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.testing.Jvm;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Caches values whose memory the estimate cannot see, in a heap of 64 MB. */
class HiddenMemoryTest {

    private static final int BYTES = 200_000;
    private static final int WRITES = 600;

    record Link(Object next) {}

    private static final Map<String, Callable<Object>> VALUES = new TreeMap<>(Map.of(
            "subList", () -> new ArrayList<>(List.of(1, new byte[BYTES])).subList(0, 1),
            "keySet", () -> new HashMap<>(Map.of(1, new byte[BYTES])).keySet(),
            "synchronized list", () -> Collections.synchronizedList(List.of(new byte[BYTES])),
            "Vector in a field", () -> new Link(new Vector<>(List.of(new byte[BYTES]))),
            "spare room", () -> new ByteArrayOutputStream(BYTES),
            "closed class", () -> new BufferedInputStream(InputStream.nullInputStream(), BYTES),
            "slice", () -> ByteBuffer.allocate(BYTES).slice(0, 1).asReadOnlyBuffer(),
            "defaults", HiddenMemoryTest::withDefaults,
            "DOM", HiddenMemoryTest::document,
            "long chain", HiddenMemoryTest::chain));

    @ParameterizedTest
    @ValueSource(strings = {"Serial", "G1", "Parallel"})
    void noKindOfValueExhaustsTheHeap(String collector) throws Exception {
        String output = Jvm.run(Filling.class, "-Xmx64m", "-XX:-UseSerialGC", "-XX:+Use" + collector + "GC");

        assertThat(output.lines())
                .containsAll(VALUES.keySet().stream()
                        .map(kind -> kind + ": the newest is cached")
                        .toList());
        assertThat(output).contains("the heap is filling up");
    }

    @Test
    void aHeapThatIsFullOfSomethingElseCostsSmallValuesLittle() throws Exception {
        assertThat(Jvm.run(Crowded.class, "-Xmx64m")).contains("most are cached");
    }

    static final class Filling {
        public static void main(String[] arguments) throws Exception {
            for (String kind : VALUES.keySet()) {
                fill(kind, VALUES.get(kind));
            }
            keepOneOfEachGroup();
        }

        private static void fill(String kind, Callable<Object> value) throws Exception {
            try (Caches caches = underDefaultCeiling()) {
                Lru<Object, Object> cache = caches.add();
                for (int key = 0; key < WRITES; key++) {
                    cache.put(key, value.call());
                }
                System.out.println(kind + ": the newest is " + (cache.get(WRITES - 1) == null ? "gone" : "cached"));
            }
        }

        /** The entries that were charged for a common part leave, and an entry that was not charged keeps it alive. */
        private static void keepOneOfEachGroup() {
            try (Caches caches = underDefaultCeiling()) {
                Lru<Object, Object> cache = caches.add();
                for (int group = 0; group < WRITES; group++) {
                    byte[] content = new byte[BYTES];
                    for (int member = 0; member < 6; member++) {
                        cache.remove(6 * group + Math.max(0, member - 1));
                        cache.put(6 * group + member, content);
                    }
                }
            }
        }
    }

    static final class Crowded {
        public static void main(String[] arguments) {
            List<byte[]> other =
                    Stream.generate(() -> new byte[BYTES]).limit(220).toList();
            System.gc();
            try (Caches caches = underDefaultCeiling()) {
                Lru<Object, Object> cache = caches.add();
                for (int key = 0; key < 2_000; key++) {
                    cache.put(key, new Vector<>(List.of(key)));
                    if (key % 200 == 0) {
                        System.gc();
                    }
                }
                System.out.println("most are " + (cache.size() > 1_800 ? "cached" : "gone: " + cache.size()));
            }
            Reference.reachabilityFence(other);
        }
    }

    private static Caches underDefaultCeiling() {
        return Caches.underCeiling(Runtime.getRuntime().maxMemory() / 4);
    }

    private static Object withDefaults() {
        Properties defaults = new Properties();
        defaults.put("text", "a".repeat(BYTES));
        return new Properties(defaults);
    }

    private static Object document() throws Exception {
        byte[] xml = ("<text>" + "a".repeat(BYTES) + "</text>").getBytes();
        return DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(new ByteArrayInputStream(xml));
    }

    private static Object chain() {
        Object chain = new byte[BYTES];
        for (int i = 0; i < 3_000; i++) {
            chain = new Link(chain);
        }
        return chain;
    }
}
