package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.lru.codec.SampleValues.Author;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** What holds for a value that comes back from bytes, and for a copy. */
abstract class RoundTrips {

    private static final String PRIVATE = "4111-1111";

    static final class Node {
        final Set<Node> children = new HashSet<>();
        Node parent;
        Long id;

        Node(long id, Node parent) {
            this.id = id;
            this.parent = parent;
            if (parent != null) {
                parent.children.add(this);
            }
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Node that && Objects.equals(id, that.id);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(id);
        }
    }

    static final class HashedLate {
        final Set<HashedLate> group = new HashSet<>();
        final List<String> key = List.of("a");

        @Override
        public int hashCode() {
            return Objects.hashCode(key);
        }
    }

    static final class Labelled extends ArrayList<Author> {
        Author label;
    }

    static final class Forgetful extends ArrayList<String> {
        transient String note = PRIVATE;
    }

    record Holder(Object value) {}

    record Cents(int amount, List<String> notes) {
        Cents {
            amount *= 100;
        }
    }

    record Filled(List<String> cards) {
        Filled {
            if (!cards.isEmpty()) {
                throw new IllegalArgumentException("Not empty: " + cards);
            }
        }
    }

    @Test
    void valuesOfEveryShapeComeBackEqual() {
        for (Object value : SampleValues.all()) {
            assertThat(roundTrip(value)).isEqualTo(value);
        }
        assertThat(roundTrip(SampleValues.all())).isEqualTo(SampleValues.all());
    }

    @Test
    void valuesWithoutEqualsComeBackWithTheirState() {
        Object[] arrays = {new int[][] {{1}, {}}, new byte[] {1}, new String[] {null}, new Author[] {new Author("a", 1)}
        };
        Labelled labelled = new Labelled();
        labelled.add(new Author("in", 1));
        labelled.label = new Author("on", 2);

        assertThat(roundTrip(arrays)).isEqualTo(arrays);
        assertThat(roundTrip(new AtomicLong(4))).hasValue(4);
        assertThat(roundTrip(new StringBuilder("a"))).hasToString("a");
        assertThat(roundTrip(new IllegalStateException("a"))).hasMessage("a");
        assertThat(roundTrip(labelled).label).isEqualTo(labelled.label);
        assertThat(roundTrip(labelled)).isEqualTo(labelled);
    }

    @Test
    void collectionsKeepTheirBehaviour() {
        Map<String, Integer> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.put("a", 1);
        Map<String, Integer> row = new LinkedCaseInsensitiveMap<>(Locale.ROOT);
        row.put("Id", 1);
        Map<String, Integer> accessOrder = new LinkedHashMap<>(4, 1, true);
        accessOrder.put("a", 1);
        accessOrder.put("b", 2);
        Map<String, Integer> insertionOrder = roundTrip(new LinkedHashMap<>(accessOrder));
        accessOrder = roundTrip(accessOrder);
        accessOrder.get("a");
        insertionOrder.get("a");

        assertThat(roundTrip(Collections.unmodifiableMap(anyCase)).get("A")).isEqualTo(1);
        assertThat(roundTrip(row).get("ID")).isEqualTo(1);
        assertThat(accessOrder.keySet()).containsExactly("b", "a");
        assertThat(insertionOrder.keySet()).containsExactly("a", "b");
        assertThat(roundTrip(List.of(1, 2, 3))).isUnmodifiable();
        assertThat(roundTrip(Collections.unmodifiableList(new ArrayList<>(List.of(1)))))
                .isUnmodifiable();
    }

    @Test
    void cyclesAndSharedPartsKeepTheirIdentity() {
        Node parent = new Node(1, null);
        Node child = new Node(2, parent);

        List<Node> back = roundTrip(List.of(child, parent));

        assertThat(back.get(0).parent).isSameAs(back.get(1));
        assertThat(back.get(1).children.contains(child)).isTrue();
        assertThat(back.get(1).children.iterator().next()).isSameAs(back.get(0));
    }

    @Test
    void aValueThatWouldComeBackDifferentIsRefused() {
        HashedLate member = new HashedLate();
        member.group.add(member);
        Filled filled = new Filled(new ArrayList<>());
        filled.cards().add(PRIVATE);
        List<Object> parts = new ArrayList<>();
        Holder loop = new Holder(parts);
        parts.add(loop);

        assertUnfit(member, "would not find its own elements");
        assertUnfit(loop, "Holder refers to itself");
        assertUnfit(new Cents(5, List.of()), "changes 'amount'");
        assertUnfit(filled, "refuses the record's own components");
        assertUnfit(new Forgetful(), "extends java.util.ArrayList");
    }

    @Test
    void aValueThatIsNoDataIsRefused() {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, args) -> 0);

        assertUnfit(new Holder((Supplier<String>) () -> PRIVATE), "is a lambda");
        assertUnfit(new Holder(proxy), "is a proxy");
        assertUnfit(List.of(PRIVATE, Thread.currentThread()), "java.lang.Thread has closed fields");
        assertUnfit(InputStream.nullInputStream(), "has closed fields");
    }

    @Test
    void aCycleThroughAMapFindsThatMap() {
        List<Map<String, Object>> maps =
                List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>());
        for (Map<String, Object> map : maps) {
            map.put("owner", new Holder(map));

            Map<String, Object> back = roundTrip(map);

            assertThat(back != map && ((Holder) back.get("owner")).value() == back)
                    .isTrue();
        }
    }

    @Test
    void aRecordThatIsHeldTwiceComesBackOnce() {
        Holder twice = new Holder(new ArrayList<>());

        List<Holder> back = roundTrip(List.of(twice, twice));

        assertThat(back.get(0)).isSameAs(back.get(1)).isNotSameAs(twice);
    }

    @Test
    void depthIsLimited() {
        assertThat(roundTrip(nested(StrictKryo.MAX_DEPTH))).isEqualTo(nested(StrictKryo.MAX_DEPTH));
        assertUnfit(nested(StrictKryo.MAX_DEPTH + 1), "more than 500 deep");
    }

    private static Object nested(int depth) {
        return depth == 0 ? PRIVATE : new Holder(nested(depth - 1));
    }

    void assertUnfit(Object value, String reason) {
        assertThatExceptionOfType(refusal())
                .isThrownBy(() -> roundTrip(value))
                .withMessageContaining(reason)
                .withMessageNotContaining(PRIVATE)
                .withNoCause();
        assertThat(roundTrip(SampleValues.product())).isEqualTo(SampleValues.product());
    }

    @SuppressWarnings("unchecked")
    <T> T roundTrip(T value) {
        return (T) thereAndBack(value);
    }

    abstract Object thereAndBack(Object value);

    abstract Class<? extends RuntimeException> refusal();
}
