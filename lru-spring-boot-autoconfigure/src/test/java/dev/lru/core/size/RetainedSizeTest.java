package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.awt.image.BufferedImage;
import java.lang.ref.WeakReference;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.context.support.GenericApplicationContext;

class RetainedSizeTest {

    private static final long NODE = size(new Node(null));

    static final class Node {
        Object next;

        Node(Object next) {
            this.next = next;
        }
    }

    @Test
    void countsKeyAndValueAndWhatTheyShareOnce() {
        byte[] shared = new byte[1000];

        assertThat(RetainedSize.of("key", shared)).isEqualTo(size("key") + size(shared));
        assertThat(RetainedSize.of(shared, shared)).isEqualTo(size(shared));
        assertThat(RetainedSize.of(shared, new Node(shared))).isEqualTo(NODE + size(shared));
        assertThat(RetainedSize.of(new Node(shared), new Node(shared))).isEqualTo(2 * NODE + size(shared));
    }

    @Test
    void survivesACycleOfAnyLength() {
        for (int length : new int[] {1, 2, 64, 65, 66, 200_000}) {
            Node last = new Node(null);
            Node first = chain(last, length);
            last.next = first;

            assertThat(size(first)).isEqualTo(length * NODE);
        }
    }

    @Test
    void refusesOneObjectPastTheLimit() {
        Node atTheLimit = chain(new Node(null), RetainedSize.MAX_OBJECTS);

        assertThat(size(atTheLimit)).isEqualTo(RetainedSize.MAX_OBJECTS * NODE);
        assertThat(size(new Node(atTheLimit))).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void refusesAHugeCollectionWithoutReadingIt() {
        assertThat(size(Collections.nCopies(Integer.MAX_VALUE, "x"))).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void refusesACollectionThatChangesWhileItIsRead() {
        List<String> list = new ArrayList<>(List.of("a", "b"));
        List<String> outdatedView = list.subList(0, 1);
        list.add("c");

        assertThat(size(outdatedView)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void sharedThingsWeighNothing() {
        List<Object> shared = List.of(
                String.class,
                DayOfWeek.MONDAY,
                Locale.FRANCE,
                getClass().getClassLoader(),
                Thread.currentThread(),
                ForkJoinPool.commonPool(),
                new GenericApplicationContext());

        assertThat(shared).allSatisfy(thing -> assertThat(size(new Node(thing))).isEqualTo(NODE));
    }

    @Test
    void countsMemoryOutsideTheHeapAndBehindClosedFields() {
        byte[] captured = new byte[40_000];
        Supplier<byte[]> lambda = () -> captured;

        assertThat(List.of(
                        ByteBuffer.allocateDirect(40_000),
                        ByteBuffer.allocateDirect(40_000).asLongBuffer(),
                        new BufferedImage(100, 100, BufferedImage.TYPE_INT_ARGB),
                        new IllegalStateException("x".repeat(40_000)),
                        lambda))
                .allSatisfy(value -> assertThat(size(value)).isBetween(40_000L, 40_500L));
    }

    @Test
    void countsTheBodyOfAnHttpResponse() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 40_000);
            exchange.getResponseBody().write(new byte[40_000]);
            exchange.close();
        });
        server.start();
        try {
            URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
            Object response =
                    HttpClient.newHttpClient().send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofByteArray());

            assertThat(size(response)).isBetween(40_000L, 42_000L);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void neverRunsTheCodeOfSomebodyElsesCollection() {
        List<Object> lazy = new AbstractList<>() {
            @Override
            public Object get(int index) {
                throw new AssertionError("loaded");
            }

            @Override
            public int size() {
                throw new AssertionError("loaded");
            }
        };
        List<Object> lazySubclass = new ArrayList<>() {
            @Override
            public Object[] toArray() {
                throw new AssertionError("loaded");
            }
        };

        assertThat(size(new Object[] {
                    lazy, lazySubclass, Collections.unmodifiableList(lazy), Collections.synchronizedList(lazySubclass)
                }))
                .isLessThan(1000);
    }

    @Test
    void leavesAnAccessOrderedMapInItsOrder() {
        Map<String, Integer> map = new LinkedHashMap<>(16, 0.75f, true);
        map.put("b", 1);
        map.put("a", 2);

        assertThat(size(map)).isPositive();
        assertThat(map.keySet()).containsExactly("b", "a");
    }

    @Test
    void doesNotKeepTheLoaderOfAWeighedClass() throws Exception {
        assertCollected(Node.class, loader -> {
            var constructor = loader.loadClass(Node.class.getName()).getDeclaredConstructor(Object.class);
            constructor.setAccessible(true);
            assertThat(size(constructor.newInstance((Object) null))).isEqualTo(NODE);
        });
    }

    @Test
    void doesNotKeepItsOwnLoaderAfterWeighingJdkClasses() throws Exception {
        assertCollected(
                RetainedSize.class,
                loader -> loader.loadClass(RetainedSize.class.getName())
                        .getMethod("of", Object.class, Object.class)
                        .invoke(null, 0.5, Collections.unmodifiableList(new ArrayList<>(List.of(new int[1])))));
    }

    private interface LoaderUse {
        void accept(ClassLoader loader) throws Exception;
    }

    private static void assertCollected(Class<?> copied, LoaderUse use) throws Exception {
        WeakReference<ClassLoader> reference = usedAndDropped(copied, use);
        await().until(() -> {
            System.gc();
            return reference.get() == null;
        });
    }

    private static WeakReference<ClassLoader> usedAndDropped(Class<?> copied, LoaderUse use) throws Exception {
        URL classes = copied.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader())) {
            use.accept(loader);
            return new WeakReference<>(loader);
        }
    }

    private static Node chain(Node last, int length) {
        Node first = last;
        for (int i = 1; i < length; i++) {
            first = new Node(first);
        }
        return first;
    }

    private static long size(Object object) {
        return RetainedSize.of(object, null);
    }
}
