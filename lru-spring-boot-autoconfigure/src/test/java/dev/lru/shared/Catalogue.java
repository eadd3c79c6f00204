package dev.lru.shared;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.cache.LruCacheManager;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Lazy;
import reactor.core.publisher.Mono;

/** Cached methods of each kind, over {@link Rows}. */
@EnableCaching
class Catalogue {

    @Lazy
    @Autowired
    private Catalogue self;

    @Autowired
    private LruCacheManager caches;

    @Cacheable("books")
    @CacheTags("'book' + #id")
    public String title(int id) {
        return Rows.read(id);
    }

    @Cacheable(cacheNames = "books", sync = true)
    public String titleOnce(int id) {
        return Rows.read(id);
    }

    @Cacheable("books")
    public Map<Integer, String> titles(@EachKey Collection<Integer> ids) {
        Rows.READS.add(List.copyOf(ids));
        Map<Integer, String> titles = new LinkedHashMap<>();
        ids.stream().filter(Rows.TITLES::containsKey).forEach(id -> titles.put(id, Rows.TITLES.get(id)));
        return titles;
    }

    @Cacheable("books")
    public Mono<Map<Integer, String>> titlesLater(@EachKey Collection<Integer> ids) {
        return Mono.fromSupplier(() -> titles(ids));
    }

    @Cacheable("books")
    public Mono<String> titleLater(int id) {
        return Mono.fromSupplier(() -> Rows.read(id));
    }

    @Cacheable(cacheNames = "books", sync = true)
    public Mono<String> titleOnceLater(int id, @SuppressWarnings("unused") String thread) {
        assertThat(Thread.currentThread().getName()).isEqualTo(thread);
        return Mono.fromSupplier(() -> Rows.read(id));
    }

    @Cacheable(cacheNames = "books", sync = true)
    public CompletableFuture<String> titleInFuture(int id, String thread) {
        assertThat(Thread.currentThread().getName()).isEqualTo(thread);
        return CompletableFuture.supplyAsync(() -> Rows.read(id));
    }

    @Cacheable("pages")
    public String page(int id) {
        return "<" + self.title(id) + ">";
    }

    /** Rests on a cache that is made only when it is first used. */
    @Cacheable("pages")
    public String pageOver(Object key, int id) {
        return "<" + caches.getCache("unlisted").get(key, () -> Rows.read(id)) + ">";
    }

    @Cacheable(cacheNames = "pages", key = "#id")
    public String pageOverAnUnstableKey(int id) {
        return pageOver(new Unstable(), id);
    }

    @Cacheable("brief")
    @CacheLifetime("'10m'")
    public String brief(int id) {
        return Rows.read(id);
    }

    @Cacheable(cacheNames = "books", key = "#id")
    public Object any(int id, Supplier<Object> value) {
        Rows.READS.add(id);
        return value.get();
    }

    @CacheEvict(cacheNames = "books", key = "#id")
    public void rename(int id, String title) {
        Rows.TITLES.put(id, title);
    }

    @CachePut(cacheNames = "books", key = "#id")
    public String renameAndPut(int id, String title) {
        Rows.TITLES.put(id, title);
        return title;
    }

    /** A test changes the hash code between instances, as an enum's differs from JVM to JVM. */
    static final class Unstable {
        static volatile int hash;

        @Override
        public boolean equals(Object other) {
            return other instanceof Unstable;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
