package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Named.named;

import dev.lru.core.size.RetainedSizeTest.Node;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Vector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RetainedSizeEstimateTest {

    record Row(Long id, String text, Object other) {}

    static Stream<Named<Object>> largeValues() {
        Random random = new Random(1);
        Node shared = new Node(new byte[1_000_000]);
        List<Row> rows = list(20_000, i -> row(i, null));
        Map<Long, Row> byId = rows.stream().collect(Collectors.toMap(Row::id, row -> row));
        return Stream.of(
                named("rows", rows),
                named("linked rows", new LinkedList<>(rows)),
                named("rows by their own id", byId),
                named("rows of any size", list(20_000, i -> row(i, new byte[random.nextInt(400)]))),
                named("rows that grow", list(20_000, i -> row(i, new byte[i / 50]))),
                named("rows that share something large", list(20_000, i -> row(i, shared))),
                named("one row many times", new ArrayList<>(Collections.nCopies(20_000, row(1, shared)))),
                named("rows that their parts point back to", list(5000, RetainedSizeEstimateTest::parent)),
                named("rows as maps", list(3000, RetainedSizeEstimateTest::columns)),
                named("wrapped lists", list(5000, i -> Collections.unmodifiableList(list(3, j -> row(j, null))))),
                named("nested lists", list(40, i -> list(40, j -> list(40, k -> row(k, null))))),
                named("a deep tree", tree(7)),
                named(
                        "keys between values",
                        list(20_000, i -> i % 2 == 0 ? i : new byte[200]).toArray()),
                named("a large part beside many small ones", new Row(1L, "x".repeat(5_000_000), rows)),
                named("long wide text", "€".repeat(1_000_000)));
    }

    @ParameterizedTest
    @MethodSource("largeValues")
    void isWithinAQuarterOfTheFullWeight(Object value) {
        assertThat(new SampledWeigher().estimate(1, value)).isCloseTo(RetainedSize.of(1, value), withinPercentage(25));
    }

    @Test
    void equalsTheFullWeightOfASmallValue() {
        Object value = list(100, RetainedSizeEstimateTest::parent);

        assertThat(new SampledWeigher().estimate("key", value)).isEqualTo(RetainedSize.of("key", value));
    }

    @Test
    void readsAHugeCollectionOnlyInPart() {
        List<Object> endless = Collections.nCopies(Integer.MAX_VALUE, Collections.nCopies(Integer.MAX_VALUE, "x"));

        assertThat(new SampledWeigher().estimate(1, endless)).isBetween(16L, 1000L);
    }

    @Test
    void countsTheStartOfAnEndlessChain() {
        Node chain = null;
        for (int i = 0; i < 100_000; i++) {
            chain = new Node(chain);
        }

        assertThat(new SampledWeigher().estimate(1, chain) / RetainedSize.of(new Node(null), null))
                .isBetween(1000L, 10_000L);
    }

    @Test
    void neverWaitsForTheLockOfWhatThreadsShare() throws Exception {
        List<Object> locking = List.of(
                new Vector<>(List.of(1)),
                new Hashtable<>(Map.of(1, 2)),
                Collections.synchronizedList(new ArrayList<>(List.of(1))),
                Collections.synchronizedMap(new HashMap<>(Map.of(1, 2))),
                new Properties(),
                new StringBuffer("text"),
                new IllegalStateException());

        for (Object value : locking) {
            synchronized (value) {
                assertThat(CompletableFuture.supplyAsync(() -> new SampledWeigher().estimate(value, null))
                                .get(30, TimeUnit.SECONDS))
                        .isPositive();
            }
        }
    }

    @Test
    void neverReadsThroughAView() {
        AtomicInteger reads = new AtomicInteger();
        List<Object> view = new AbstractList<>() {
            @Override
            public Object get(int index) {
                return reads.incrementAndGet();
            }

            @Override
            public int size() {
                return 10;
            }
        }.subList(0, 5);

        assertThat(new SampledWeigher().estimate(1, view)).isPositive();
        assertThat(reads).hasValue(0);
    }

    private static Row row(int id, Object other) {
        return new Row(1000L + id, "row number " + id, other);
    }

    private static Row parent(int id) {
        List<Node> parts = new ArrayList<>();
        Row parent = row(id, parts);
        parts.addAll(list(3, i -> new Node(parent)));
        return parent;
    }

    private static Map<String, Object> columns(int id) {
        Map<String, Object> columns = new LinkedHashMap<>();
        List.of("a", "b", "c", "d", "e", "f", "g").forEach(name -> columns.put(name, name + id));
        columns.put("last", new byte[500]);
        return columns;
    }

    private static Object tree(int depth) {
        return depth == 0 ? new byte[50] : list(4, i -> tree(depth - 1));
    }

    private static <T> List<T> list(int size, IntFunction<T> element) {
        return IntStream.range(0, size).mapToObj(element).collect(Collectors.toList());
    }
}
