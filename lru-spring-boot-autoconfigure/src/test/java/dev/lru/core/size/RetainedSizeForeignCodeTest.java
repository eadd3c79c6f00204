package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.SuperMethodCall;
import net.bytebuddy.matcher.ElementMatchers;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.BeanUtils;

/** Whatever a value's own methods or another thread do, weighing neither fails nor is misled. */
class RetainedSizeForeignCodeTest {

    private static final int BYTES = 100_000;
    private static final String TEXT = "x".repeat(BYTES);

    @SuppressWarnings("unchecked")
    static Stream<Named<Object>> subclasses() {
        Stream<Named<Object>> collections = Stream.of(
                        ArrayList.class,
                        LinkedList.class,
                        ArrayDeque.class,
                        HashSet.class,
                        LinkedHashSet.class,
                        TreeSet.class,
                        CopyOnWriteArrayList.class)
                .map(type -> overridingAll(type, empty -> ((Collection<Object>) empty).add(TEXT)));
        Stream<Named<Object>> maps = Stream.of(
                        HashMap.class, LinkedHashMap.class, TreeMap.class, ConcurrentHashMap.class)
                .map(type -> overridingAll(type, empty -> ((Map<Object, Object>) empty).put("key", TEXT)));
        Stream<Named<Object>> others = Stream.of(
                overridingAll(CompletableFuture.class, future -> future.complete(TEXT)),
                overridingAll(BitSet.class, bits -> bits.set(BYTES * Byte.SIZE)));
        return Stream.of(collections, maps, others).flatMap(group -> group);
    }

    @ParameterizedTest
    @MethodSource("subclasses")
    void countsASubclassWhoseEveryMethodThrows(Object value) {
        assertThat(RetainedSize.of(1, value)).isBetween((long) BYTES, BYTES + 2000L);
        assertThat(new SampledWeigher().estimate(1, value)).isBetween((long) BYTES, BYTES + 2000L);
    }

    @Test
    void countsOtherSubclassesThatLie() {
        ByteArrayOutputStream written = new ByteArrayOutputStream() {
            @Override
            public synchronized int size() {
                return 0;
            }
        };
        written.writeBytes(new byte[BYTES]);
        List<Object> values = List.of(
                written,
                new ByteArrayInputStream(new byte[BYTES]) {
                    @Override
                    public synchronized int available() {
                        return 0;
                    }
                },
                new AbstractMap.SimpleEntry<>("key", TEXT) {
                    @Override
                    public String getValue() {
                        return "";
                    }
                },
                new IllegalStateException(TEXT) {
                    @Override
                    public String getMessage() {
                        return "";
                    }
                },
                new BigDecimal(BigInteger.ONE.shiftLeft(BYTES * Byte.SIZE)) {
                    @Override
                    public BigInteger unscaledValue() {
                        return BigInteger.ZERO;
                    }
                });

        assertThat(values)
                .allSatisfy(value -> assertThat(RetainedSize.of(1, value)).isBetween((long) BYTES, BYTES + 2000L));
    }

    @Test
    void countsAFutureOfAnyKindInAnyState() {
        assertThat(RetainedSize.of(1, CompletableFuture.completedStage(TEXT))).isBetween((long) BYTES, BYTES + 200L);
        assertThat(new SampledWeigher().estimate(1, CompletableFuture.completedStage(TEXT)))
                .isBetween((long) BYTES, BYTES + 200L);
        assertThat(List.of(
                        new CompletableFuture<>(),
                        new CompletableFuture<>().minimalCompletionStage(),
                        CompletableFuture.failedStage(new IllegalStateException()),
                        CompletableFuture.failedFuture(new IllegalStateException())))
                .allSatisfy(empty -> assertThat(RetainedSize.of(1, empty)).isLessThan(200));
    }

    @Test
    void doesNotCallAProxyThatImplementsACollection() {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {List.class}, (self, method, args) -> {
            throw new AssertionError("called");
        });

        assertThat(RetainedSize.of(1, proxy)).isLessThan(200);
    }

    static final class Unwritable extends ArrayList<Object> {
        private Object writeReplace() {
            throw new StackOverflowError();
        }
    }

    @Test
    void anErrorRefusesTheEntryAndCostsTheEstimateOnlyThatPart() {
        Object[] value = {Collections.unmodifiableList(new Unwritable()), TEXT};

        assertThat(RetainedSize.of(1, value)).isEqualTo(Long.MAX_VALUE);
        assertThat(new SampledWeigher().estimate(1, value)).isBetween((long) BYTES, BYTES + 200L);
    }

    @Test
    void survivesCollectionsThatAnotherThreadChanges() throws Exception {
        List<Collection<Integer>> collections = List.of(
                new LinkedList<>(), new ArrayList<>(), new ArrayDeque<>(), new TreeSet<>(), new LinkedHashSet<>());
        AtomicBoolean stop = new AtomicBoolean();
        CompletableFuture<Void> changing = CompletableFuture.runAsync(() -> {
            for (int i = 0; !stop.get(); i = (i + 1) % 300) {
                for (Collection<Integer> collection : collections) {
                    if (i == 0) {
                        collection.clear();
                    }
                    collection.add(i);
                }
            }
        });
        try {
            for (int i = 0; i < 2000; i++) {
                Object value = collections.get(i % collections.size());
                assertThat(RetainedSize.of(1, value)).isPositive();
                assertThat(new SampledWeigher().estimate(1, value)).isBetween(1L, 100_000L);
            }
        } finally {
            stop.set(true);
        }
        changing.get();
    }

    private static <T> Named<Object> overridingAll(Class<T> type, Consumer<T> fill) {
        AtomicBoolean filled = new AtomicBoolean();
        Runnable refuseOnceFilled =
                () -> assertThat(filled).as("an override ran").isFalse();
        T instance = BeanUtils.instantiateClass(new ByteBuddy()
                .subclass(type)
                .method(ElementMatchers.isPublic())
                .intercept(MethodCall.run(refuseOnceFilled).andThen(SuperMethodCall.INSTANCE))
                .make()
                .load(Holder.class.getClassLoader())
                .getLoaded());
        fill.accept(instance);
        filled.set(true);
        // Wrapped, as JUnit would call the instance's own toString.
        return named(type.getSimpleName(), new Holder(instance));
    }

    private static final class Holder {
        final Object held;

        Holder(Object held) {
            this.held = held;
        }
    }
}
