package dev.lru.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.test.util.ReflectionTestUtils;

/** Loads the library anew, since the caches that other tests leave open keep their own thread running. */
class LruBackgroundThreadTest {

    private final URLClassLoader library = new URLClassLoader(
            new URL[] {Lru.class.getProtectionDomain().getCodeSource().getLocation()},
            ClassLoader.getPlatformClassLoader());

    @AfterEach
    void closeLibrary() throws Exception {
        library.close();
    }

    private AutoCloseable expiringCache() throws Exception {
        Object builder =
                library.loadClass(Lru.class.getName()).getMethod("builder").invoke(null);
        ReflectionTestUtils.invokeMethod(builder, "expireAfterWrite", Duration.ofHours(1));
        return ReflectionTestUtils.invokeMethod(builder, "build");
    }

    private List<Thread> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getContextClassLoader() == library)
                .toList();
    }

    @Test
    void oneDaemonServesAllCachesAndEndsWithTheLast() throws Exception {
        AutoCloseable first = expiringCache();
        AutoCloseable second = expiringCache();

        first.close();
        first.close();
        assertThat(threads()).singleElement().matches(Thread::isDaemon);

        second.close();
        assertThat(threads()).isEmpty();
    }

    @Test
    void itAlsoEndsWhenTheLastCacheIsOnlyForgotten() throws Exception {
        expiringCache();

        await().until(() -> {
            System.gc();
            return threads().isEmpty();
        });
    }
}
