package dev.lru.sample;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.ApplicationContext;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.test.web.servlet.client.RestTestClient;

/**
 * The whole application on a real port. Each test finds the caches of pages as they are after start-up. The setting
 * {@code verify} picks its hits by chance, so it is off.
 */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT, properties = "lru.caches.pages.verify=0%")
public abstract class RunningSample {

    protected static final int CAPACITY = 8;

    protected RestTestClient http;
    protected Lru<Object, Object> pages;
    protected Lru<Object, Object> twin;

    @LocalServerPort
    protected int port;

    @Autowired
    @Qualifier("prefetchExecutor")
    private AsyncTaskExecutor prefetchExecutor;

    @BeforeEach
    void startAfresh(ApplicationContext sample) {
        LruCacheManager caches = sample.getBean(LruCacheManager.class);
        http = clientOf(sample);
        pages = caches.getCache("pages").getNativeCache();
        twin = caches.getCache("twin").getNativeCache();
        awaitPrefetches();
        for (Lru<Object, Object> cache : List.of(pages, twin)) {
            cache.clear();
            cache.resize(CAPACITY);
            cache.resetStats();
        }
    }

    static RestTestClient clientOf(ApplicationContext sample) {
        String port = sample.getEnvironment().getRequiredProperty("local.server.port");
        return RestTestClient.bindToServer().baseUrl("http://127.0.0.1:" + port).build();
    }

    /** The executor has one thread, so a task runs only after every prefetch before it. */
    protected void awaitPrefetches() {
        prefetchExecutor.submitCompletable(() -> {}).join();
    }

    protected RestTestClient.ResponseSpec get(String path) {
        return http.get().uri(path).exchange();
    }
}
