package dev.lru.verify;

import static dev.lru.verify.ContentComparison.differenceOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

class ContentComparisonTest {

    /** It has no {@code equals}, so a set of nodes has a different order each time. */
    static final class Node {
        Object label;
        Object next;
        Set<Node> neighbours = new HashSet<>();
        transient Object view;
        int hash;

        Node(Object label) {
            this.label = label;
        }
    }

    /** Equal by its id, as many entities are. */
    record Row(int id, String name) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Row row && row.id == id;
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    static final class RowPage extends ArrayList<Row> {
        private static final long serialVersionUID = 1;
        int total;
    }

    record Kind(String path, IntFunction<Object> values) {}

    static Stream<Kind> kinds() {
        return Stream.of(
                new Kind("", n -> "text" + n),
                new Kind("", n -> n == 1 ? null : "text"),
                new Kind("", n -> new int[] {0, n}),
                new Kind("", n -> TimeUnit.values()[n]),
                new Kind("", n -> new StringBuilder().append(n)),
                new Kind("", AtomicLong::new),
                new Kind("", n -> Collections.nCopies(n, "same")),
                new Kind("name", n -> new Row(1, "name" + n)),
                new Kind("label", n -> new Node(LocalDate.ofEpochDay(n))),
                new Kind("value.label", n -> Optional.of(new Node(BigDecimal.valueOf(n)))),
                new Kind("[0]", n -> n == 1 ? List.of("a", "b") : List.of("b", "a")),
                new Kind("[1].label", n -> new Node[] {new Node(0), new Node(n)}),
                new Kind("[0].label", n -> Collections.unmodifiableList(new ArrayList<>(List.of(new Node(n))))),
                new Kind("[*].label", n -> Collections.unmodifiableSet(Set.of(new Node(0), new Node(n)))),
                new Kind("[*].value.label", n -> new TreeMap<>(Map.of("a", new Node(n), "z", new Node(-n)))),
                new Kind("[*].value", n -> Collections.synchronizedMap(new HashMap<>(Map.of("secret", n)))),
                new Kind("content[0].label", n -> new PageImpl<>(List.of(new Node(n)), PageRequest.of(0, 1), 9)),
                new Kind(
                        "body.label",
                        n -> ResponseEntity.ok()
                                .contentType(MediaType.TEXT_PLAIN)
                                .body(new Node(n))),
                new Kind("elements[0].id", n -> {
                    RowPage page = new RowPage();
                    page.add(new Row(n, "name"));
                    return page;
                }));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void findsTheOneDifferenceAndNoOther(Kind kind) {
        assertThat(differenceOf(kind.values().apply(1), kind.values().apply(1))).isNull();
        assertThat(differenceOf(kind.values().apply(1), kind.values().apply(2))).isEqualTo(kind.path());
        assertThat(ContentDigest.of(kind.values().apply(1), ContentDigest.THOROUGH)
                        .matches(kind.values().apply(2)))
                .isFalse();
    }

    @Test
    void theClassOfACollectionAndTheOrderOfAMapAreNoContent() {
        Map<String, Integer> reversed = new LinkedHashMap<>();
        reversed.put("b", 2);
        reversed.put("a", 1);

        assertThat(differenceOf(List.of(reversed), new ArrayList<>(List.of(new TreeMap<>(reversed)))))
                .isNull();
    }

    @Test
    void whatAGetterRemembersIsNoContent() {
        Node used = new Node("a");
        ContentDigest digest = ContentDigest.of(used, ContentDigest.THOROUGH);
        used.view = "computed";
        used.hash = 7;

        assertThat(differenceOf(used, new Node("a"))).isNull();
        assertThat(digest.matches(used)).isTrue();
    }

    @Test
    void aCollectionOfAnUnknownKindIsNeverRunNotEvenThroughAWrapper() {
        class Lazy extends AbstractList<Object> {
            @Override
            public Object get(int index) {
                throw new AssertionError("loaded");
            }

            @Override
            public int size() {
                throw new AssertionError("loaded");
            }
        }

        assertThat(differenceOf(Collections.unmodifiableList(new Lazy()), Collections.unmodifiableList(new Lazy())))
                .isNull();
    }

    @Test
    void randomGraphsWithCyclesDifferOnlyOnceANodeIsChanged() {
        for (int seed = 0; seed < 300; seed++) {
            List<Node> one = graph(seed);
            List<Node> other = graph(seed);
            assertThat(differenceOf(one.get(0), other.get(0)))
                    .as("seed %d", seed)
                    .isNull();

            other.get(new Random(seed).nextInt(other.size())).label = "changed";
            assertThat(differenceOf(one.get(0), other.get(0)))
                    .as("seed %d", seed)
                    .isNotNull();
        }
    }

    /** Every node can be reached from the first, and many have the same label. */
    private static List<Node> graph(int seed) {
        Random random = new Random(seed);
        List<Node> nodes = IntStream.range(0, 2 + random.nextInt(12))
                .mapToObj(i -> new Node(random.nextInt(4)))
                .toList();
        for (int i = 1; i < nodes.size(); i++) {
            nodes.get(random.nextInt(i)).neighbours.add(nodes.get(i));
            nodes.get(i).neighbours.add(nodes.get(random.nextInt(nodes.size())));
        }
        return nodes;
    }

    @Test
    void manyElementsThatLookAlikeAreComparedToTheLast() {
        IntFunction<Set<Object>> rows = last -> {
            Set<Object> maps = new LinkedHashSet<>();
            IntStream.range(0, 20_000).forEach(id -> maps.add(Map.of("id", id == 19_999 ? -last : id)));
            return maps;
        };

        assertThat(differenceOf(rows.apply(1), rows.apply(1))).isNull();
        assertThat(differenceOf(rows.apply(1), rows.apply(2))).isEqualTo("[*][*].value");
    }

    @Test
    void aLongChainIsComparedToItsEnd() {
        IntFunction<Node> chain = last -> {
            Node head = new Node(last);
            for (int i = 0; i < 50_000; i++) {
                Node before = new Node(0);
                before.next = head;
                head = before;
            }
            return head;
        };

        assertThat(differenceOf(chain.apply(1), chain.apply(2)))
                .startsWith("(...).next")
                .endsWith(".label");
    }

    @Test
    void aCollectionOfABillionElementsIsComparedByItsSize() {
        IntFunction<Object> huge = more -> Collections.nCopies(1_000_000_000 + more, new Row(1, "name"));

        assertThat(differenceOf(huge.apply(0), huge.apply(0))).isNull();
        assertThat(differenceOf(huge.apply(0), huge.apply(1))).isEmpty();
    }
}
