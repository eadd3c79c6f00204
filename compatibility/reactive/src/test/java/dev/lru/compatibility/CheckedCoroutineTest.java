package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;
import reactor.core.publisher.Mono;

@SpringBootTest(properties = "lru.caches.quotes.verify=100%")
class CheckedCoroutineTest {

    @Autowired
    private Coroutines coroutines;

    @Autowired
    private CacheManager caches;

    @BeforeEach
    void empty() {
        caches.getCacheNames().forEach(name -> caches.getCache(name).clear());
    }

    @Test
    void aRightValueCostsOneRun() {
        AtomicInteger runs = new AtomicInteger();
        Mono<String> load = Mono.just("same").doOnNext(value -> runs.incrementAndGet());
        coroutines.find(1, load).block();

        assertThat(coroutines.find(1, load).block()).isEqualTo("same");
        assertThat(runs).hasValue(2);
    }

    @Test
    void aWrongValueIsReplacedAndEvicted() {
        coroutines.find(1, Mono.just("old")).block();
        assertThat(coroutines.find(1, Mono.just("new")).block()).isEqualTo("new");
        assertThat(caches.getCache("quotes").get(1)).isNull();

        coroutines.findOnce(1, Mono.just("old")).block();
        assertThat(coroutines.findOnce(1, Mono.just("new")).block()).isEqualTo("new");
    }

    @Test
    void aFailedCheckLeavesTheCachedValue() {
        coroutines.find(1, Mono.just("old")).block();

        assertThat(coroutines.find(1, Mono.error(new IllegalStateException())).block())
                .isEqualTo("old");
    }

    @Test
    void flowsValueClassesAndBulkCallsAreCheckedToo() {
        coroutines.words(1, "old").block();
        assertThat(coroutines.words(1, "new").block()).containsExactly("new", "new");

        coroutines.author(2, "old").block();
        assertThat(coroutines.author(2, "new").block()).isEqualTo("new");

        coroutines.digest(List.of(3), "old").block();
        assertThat(coroutines.digest(List.of(3, 4), "new").block()).isEqualTo("{3=new, 4=new}");
    }
}
