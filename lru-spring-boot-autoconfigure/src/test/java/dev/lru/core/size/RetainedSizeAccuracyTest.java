package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Named.named;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.chrono.IsoChronology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jol.info.GraphStats;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.util.LinkedCaseInsensitiveMap;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/** Holds the estimate to within 15% of what JOL reads from the heap. */
class RetainedSizeAccuracyTest {

    private static final LocalDateTime NOON = LocalDateTime.of(2024, 5, 17, 12, 30, 15);

    record Book(long id, String title, BigDecimal price, LocalDate published, List<String> tags) {}

    record Fields(long a, double b, int c, float d, short e, char f, byte g, boolean h, Object i) {}

    static class Base {
        byte flags;
        long version;
        String note = "inherited";
    }

    static final class Bean extends Base {
        private final int[] scores = new int[40];
        private final Book book = book(7);
    }

    static final class Document extends LinkedHashMap<String, Object> {}

    static Stream<Named<Object>> values() {
        BitSet bits = new BitSet();
        bits.set(9000);
        Document document = new Document();
        document.putAll(map(30));
        Map<String, Object> row = new LinkedCaseInsensitiveMap<>();
        row.putAll(map(12));
        Properties properties = new Properties();
        properties.putAll(map(100));
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        written.writeBytes(new byte[5000]);
        return Stream.of(
                named("Properties", properties),
                named("output stream", written),
                named("input stream", new ByteArrayInputStream(new byte[5000])),
                named("empty string", ""),
                named("Latin-1", "café ".repeat(200)),
                named("UTF-16 from its last letter", "a".repeat(999) + "€"),
                named("bytes", new byte[1001]),
                named("chars", new char[33]),
                named("matrix", new double[20][20]),
                named("strings", strings(50).toArray(new String[0])),
                named(
                        "one string many times",
                        Collections.nCopies(500, "x".repeat(100)).toArray()),
                named("Integer", 1000),
                named("Long", 1000L),
                named("Double", 0.5),
                named("Character", 'x'),
                named("UUID", new UUID(1, 2)),
                named("BigDecimal", new BigDecimal("19.99")),
                named("long BigDecimal", new BigDecimal("1234567890".repeat(6) + ".5")),
                named("BigInteger", BigInteger.TWO.pow(4000)),
                named("Instant", Instant.EPOCH.plusSeconds(5)),
                named("Duration", Duration.ofSeconds(5)),
                named("Date", new Date(5)),
                named("LocalDateTime", NOON),
                named("URI", URI.create("https://example.org/books/17?edition=2")),
                named("StringBuilder", new StringBuilder("x".repeat(300))),
                named("BitSet", bits),
                named("secret key", new SecretKeySpec(new byte[256], "AES")),
                named("record", book(1)),
                named("bean", new Bean()),
                named("Optional", Optional.of(book(2))),
                named("AtomicReference", new AtomicReference<>(book(2))),
                named("future", CompletableFuture.completedFuture(book(2))),
                named("map entry", Map.entry("k", book(2))),
                named("SimpleKey", new SimpleKey("tenant", 1000L)),
                named("Page", new PageImpl<>(books(20), PageRequest.of(3, 20), 1000)),
                named("ResponseEntity", ResponseEntity.ok().eTag("\"1\"").body(new byte[4000])),
                named("ByteBuffer", ByteBuffer.allocate(5000)),
                named("slice of a ByteBuffer", ByteBuffer.allocate(5000).slice(10, 20)),
                named("read-only ByteBuffer", ByteBuffer.allocate(5000).asReadOnlyBuffer()),
                named("IntBuffer", IntBuffer.allocate(500)),
                named("subclass of a map", document),
                named("JDBC row", row));
    }

    static Stream<Named<Object>> collections() {
        return IntStream.of(1, 3, 12, 13, 100, 1000)
                .boxed()
                .flatMap(size -> Stream.<Object>of(
                                new ArrayList<>(strings(size)),
                                strings(size).stream().collect(Collectors.toList()),
                                IntStream.range(1000, 1000 + size).boxed().collect(Collectors.toList()),
                                strings(size),
                                List.copyOf(strings(size)),
                                Set.copyOf(strings(size)),
                                Map.copyOf(map(size)),
                                Arrays.asList(strings(size).toArray()),
                                new LinkedList<>(strings(size)),
                                new Vector<>(books(size)),
                                new ArrayDeque<>(books(size)),
                                new PriorityQueue<>(strings(size + 2)),
                                new HashSet<>(strings(size)),
                                new LinkedHashSet<>(strings(size)),
                                new TreeSet<>(strings(size)),
                                new CopyOnWriteArrayList<>(strings(size)),
                                new ConcurrentLinkedQueue<>(strings(size)),
                                map(size),
                                filled(new LinkedHashMap<>(), size),
                                filled(new TreeMap<>(), size),
                                filled(new Hashtable<>(), size),
                                filled(new IdentityHashMap<>(), size),
                                filled(new ConcurrentHashMap<>(), size),
                                filled(new ConcurrentSkipListMap<>(), size + 100),
                                Collections.unmodifiableList(new ArrayList<>(strings(size))),
                                Collections.unmodifiableList(strings(size)),
                                Collections.unmodifiableMap(Collections.synchronizedMap(map(size))),
                                Collections.unmodifiableSet(new HashSet<>(strings(size))))
                        .map(value -> named(value.getClass().getName() + " of " + size, value)));
    }

    @ParameterizedTest
    @MethodSource({"values", "collections"})
    void isCloseToJol(Object value) {
        long estimate = RetainedSize.of(value, null);
        long actual = jol(value);

        // A short list may have room for just its elements or for ten, and nothing tells which.
        long spareRoom = value instanceof Collection<?> few && few.size() <= 3 ? 5L * HeapLayout.REFERENCE : 0;
        assertThat(estimate).isCloseTo(actual, within(Math.max(actual * 15 / 100, spareRoom)));
    }

    @ParameterizedTest
    @MethodSource({"values", "collections"})
    void theEstimateIsCloseToTheFullWeight(Object value) {
        boolean leftClosed = value instanceof Vector
                || value.getClass() == Hashtable.class
                || value instanceof ConcurrentLinkedQueue;
        // The only unmodifiable map here wraps a synchronized one.
        leftClosed |= value.getClass() == Collections.unmodifiableMap(map(1)).getClass();
        long estimate = new SampledWeigher().estimate(value, null);

        if (leftClosed) {
            assertThat(estimate).isBetween(16L, 100L);
        } else {
            assertThat(estimate).isCloseTo(RetainedSize.of(value, null), withinPercentage(5));
        }
    }

    static Stream<Named<Object>> exactValues() {
        return Stream.of(
                named("every kind of field", new Fields(1, 2, 3, 4, (short) 5, 'c', (byte) 6, true, new long[3])),
                named("the last Latin-1 letter", "ÿ".repeat(100)),
                named("shorts", new short[100]),
                named("floats", new float[100]),
                named("set", Set.copyOf(strings(100))),
                named("map just short of growing", map(24)),
                named("map that has just grown", map(25)));
    }

    @ParameterizedTest
    @MethodSource("exactValues")
    void equalsJolWhereNothingIsHidden(Object value) {
        assertThat(RetainedSize.of(value, null)).isEqualTo(jol(value));
    }

    @Test
    void anyNodeOfADomCountsTheWholeDocument() throws Exception {
        String xml = strings(2_000).stream()
                .map(text -> "<item id='" + text + "'>" + text + "</item>")
                .collect(Collectors.joining("", "<items>", "</items>"));
        Node node = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(xml)))
                .getDocumentElement()
                .getLastChild();

        assertThat(RetainedSize.of(node, null)).isCloseTo(jol(node), withinPercentage(25));
    }

    @Test
    void countsTheCauseOfAFailure() {
        Exception failure = new IllegalStateException("short", new IllegalStateException("x".repeat(10_000)));
        assertThat(RetainedSize.of(failure, null)).isGreaterThan(10_000);
    }

    @Test
    void countsATimeWithoutItsZonesSharedRules() {
        ZoneId zone = ZoneId.of("Europe/Paris");
        Object zoned = NOON.atZone(zone);
        Object offset = NOON.atOffset(ZoneOffset.UTC);
        Object[] shared = {zone.getRules(), ZoneOffset.UTC, IsoChronology.INSTANCE};

        assertThat(RetainedSize.of(zoned, offset))
                .isCloseTo(jol(zoned, offset, shared[0], shared[1], shared[2]) - jol(shared), withinPercentage(15));
    }

    private static long jol(Object... roots) {
        return GraphStats.parseInstance(roots).totalSize();
    }

    private static Book book(int id) {
        return new Book(
                id,
                "Volume " + id,
                BigDecimal.valueOf(1999 + id, 2),
                NOON.toLocalDate().plusDays(id),
                strings(3));
    }

    private static List<Book> books(int count) {
        return IntStream.range(0, count)
                .mapToObj(RetainedSizeAccuracyTest::book)
                .toList();
    }

    private static List<String> strings(int count) {
        return IntStream.range(0, count).mapToObj(i -> "item number " + i).toList();
    }

    private static Map<String, Object> map(int size) {
        return filled(new HashMap<>(), size);
    }

    private static Map<String, Object> filled(Map<String, Object> map, int size) {
        strings(size).forEach(key -> map.put(key, key.hashCode()));
        return map;
    }
}
