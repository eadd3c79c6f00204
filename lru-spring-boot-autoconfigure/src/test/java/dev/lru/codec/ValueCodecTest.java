package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.lru.codec.SampleValues.Author;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueCodecTest {

    private static final String PRIVATE = "4111-1111";

    private final ValueCodec codec = new ValueCodec(getClass().getClassLoader());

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

    record Cents(int amount) {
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
        Map<String, Integer> accessOrder = new LinkedHashMap<>(4, 1, true);
        accessOrder.put("a", 1);
        accessOrder.put("b", 2);
        Map<String, Integer> insertionOrder = roundTrip(new LinkedHashMap<>(accessOrder));
        accessOrder = roundTrip(accessOrder);
        accessOrder.get("a");
        insertionOrder.get("a");

        assertThat(roundTrip(Collections.unmodifiableMap(anyCase)).get("A")).isEqualTo(1);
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
        assertUnfit(new Cents(5), "changes 'amount'");
        assertUnfit(filled, "refuses the record's own components");
        assertUnfit(new Forgetful(), "extends java.util.ArrayList");
    }

    @Test
    void aValueThatIsNoDataIsRefused() {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, args) -> 0);

        assertUnfit(new Holder((Supplier<String>) () -> PRIVATE), "is a lambda");
        assertUnfit(Collections.unmodifiableSet(new TreeSet<>(Comparator.comparing(String::length))), "is a lambda");
        assertUnfit(new Holder(proxy), "is a proxy");
        assertUnfit(List.of(PRIVATE, Thread.currentThread()), "java.lang.Thread has closed fields");
        assertUnfit(InputStream.nullInputStream(), "has closed fields");
    }

    @Test
    void sizeAndDepthAreLimited() {
        assertThat(roundTrip(new byte[ValueCodec.MAX_BYTES - 100])).hasSize(ValueCodec.MAX_BYTES - 100);
        assertUnfit(new byte[ValueCodec.MAX_BYTES], "more than 8 MB");
        assertUnfit(Collections.nCopies(9, "x".repeat(1 << 20)).stream().toList(), "more than 8 MB");
        assertThat(roundTrip(nested(Marshaller.MAX_DEPTH))).isEqualTo(nested(Marshaller.MAX_DEPTH));
        assertUnfit(nested(Marshaller.MAX_DEPTH + 1), "more than 500 deep");
    }

    @Test
    void everyDamageIsRefused() {
        byte[] bytes = codec.encode(SampleValues.product());

        for (int i = 0; i < bytes.length; i++) {
            byte[] flipped = bytes.clone();
            flipped[i] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(bytes, i))) {
                assertThatExceptionOfType(UnfitValueException.class).isThrownBy(() -> codec.decode(damaged));
            }
        }
    }

    @Test
    void manyThreadsShareACodecAndItsBytes() {
        List<Object> expected = SampleValues.all();
        byte[] shared = codec.encode(expected);

        assertThat(IntStream.range(0, 100)
                        .parallel()
                        .mapToObj(i -> i % 2 == 0 ? codec.decode(shared) : roundTrip(SampleValues.all())))
                .allMatch(expected::equals);
    }

    private static Object nested(int depth) {
        return depth == 0 ? PRIVATE : new Holder(nested(depth - 1));
    }

    private void assertUnfit(Object value, String reason) {
        assertThatExceptionOfType(UnfitValueException.class)
                .isThrownBy(() -> codec.encode(value))
                .withMessageContaining(reason)
                .withMessageNotContaining(PRIVATE)
                .withNoCause();
        assertThat(roundTrip(SampleValues.product())).isEqualTo(SampleValues.product());
    }

    @SuppressWarnings("unchecked")
    private <T> T roundTrip(T value) {
        return (T) codec.decode(codec.encode(value));
    }
}
