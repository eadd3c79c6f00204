package dev.lru.audit;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import java.io.InputStream;
import java.io.Reader;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.Page;

/** Beans with the mistakes that the audit looks for. */
final class Mistakes {
    private Mistakes() {}

    static class BrokenKeys {
        @Cacheable(cacheNames = "a", key = "#idd")
        public String whole(long id) {
            return null;
        }

        @Cacheable(cacheNames = "a", key = "#id + ':' + #pge")
        public String concatenated(long id, int page) {
            return null;
        }

        @Cacheable(cacheNames = "a", key = "#id + #user.name")
        public String dereferenced(long id) {
            return null;
        }

        @Cacheable(cacheNames = "a", key = "#result.id")
        public String tooEarly(long id) {
            return null;
        }

        @Cacheable(cacheNames = "a", key = "user:#id")
        public String malformed(long id) {
            return null;
        }

        @CacheEvict(cacheNames = "a", key = "#key")
        public void evict(long id) {}
    }

    static class DoubtfulExpressions {
        @Cacheable(cacheNames = "a", key = "#tenant ?: #id")
        public String fallback(long id) {
            return null;
        }

        @Cacheable(cacheNames = "a", key = "#id + ':' + #tenant")
        public String surplus(long id) {
            return null;
        }

        @Cacheable(cacheNames = "b", condition = "#result != null")
        public String neverCached(long id) {
            return null;
        }

        @Cacheable(cacheNames = "a", key = "#key", condition = "#key != null")
        public String guarded(long id) {
            return null;
        }

        @Cacheable(cacheNames = "c", unless = "#reslt == null")
        public String alwaysSkipped(long id) {
            return null;
        }
    }

    @Cacheable(cacheNames = "d", key = "#id")
    static class OnTheClass {

        public String find(long id) {
            return null;
        }

        public String other(String name) {
            return null;
        }
    }

    static class OneKey {
        @Cacheable("lists")
        public List<String> names() {
            return null;
        }

        @Cacheable("lists")
        public CompletableFuture<List<Integer>> sizes() {
            return null;
        }
    }

    static class Colliding {
        @Cacheable("people")
        public String byEmail(String email) {
            return null;
        }

        @Cacheable("people")
        public String byName(String name) {
            return null;
        }

        @Cacheable("things")
        public String user(long id) {
            return null;
        }

        @Cacheable("things")
        public Integer order(Long id) {
            return null;
        }
    }

    static class Query {}

    record Search(Query query, int page) {}

    static class IdentityKeys {
        @Cacheable("a")
        public String byDefault(Query query) {
            return null;
        }

        @Cacheable("b")
        public String inAList(List<Query> queries) {
            return null;
        }

        @Cacheable("c")
        public String inARecord(Search search) {
            return null;
        }

        @Cacheable(cacheNames = "d", key = "{#search.page, #search.query}")
        public String byPath(Search search) {
            return null;
        }

        @Cacheable(cacheNames = "e", key = "#ids")
        public String array(long[] ids) {
            return null;
        }
    }

    static class Unreachable implements Supplier<String> {
        @Cacheable(cacheNames = "a", key = "#idd")
        private String hidden(long id) {
            return null;
        }

        @Cacheable("b")
        public static String shared(long id) {
            return null;
        }

        @Cacheable("c")
        public final String sealed(long id) {
            return null;
        }

        @Cacheable("d")
        public String extra(long id) {
            return null;
        }

        @Override
        @Cacheable("e")
        public String get() {
            return null;
        }
    }

    interface Owners {
        @Cacheable(cacheNames = "owners", key = "#lastName")
        String findByName(String name);
    }

    static class Repositories {
        @Bean
        FactoryBean<Owners> owners() {
            return CorrectCode.repository(Owners.class);
        }
    }

    static class BareNames {
        @Cacheable(cacheNames = "a", key = "id")
        public void whole(long id) {}

        @Cacheable(cacheNames = "b", key = "user + #id")
        public void prefixed(long id) {}
    }

    static class Conditional {
        @Cacheable(cacheNames = "a", key = "#idd", condition = "#id > 0")
        public void byArgument(long id) {}

        @Cacheable(cacheNames = "b", key = "#idd", condition = "#id > 0 and @environment.containsProperty('on')")
        public void bySwitch(long id) {}
    }

    static class Nameless {
        @Cacheable(key = "#id")
        public Object find(long id) {
            return new Object();
        }
    }

    @CacheConfig(cacheNames = "roles")
    static class Roles extends Nameless {}

    static class ReadOnce {
        @Cacheable("a")
        public Stream<String> stream() {
            return null;
        }

        @Cacheable("b")
        public IntStream numbers() {
            return null;
        }

        @CachePut("c")
        public Iterator<String> iterator() {
            return null;
        }

        @Cacheable("d")
        public Optional<InputStream> bytes() {
            return null;
        }

        @Cacheable("e")
        public Future<Reader> later() {
            return null;
        }

        @Cacheable("f")
        public FutureTask<String> task() {
            return null;
        }
    }

    @MappedSuperclass
    static class Labelled {
        @ElementCollection
        List<String> labels;
    }

    @Entity
    static class Shelf extends Labelled {
        @Id
        long id;
    }

    @Entity
    static class Copy {
        @Id
        long id;

        @ManyToOne
        Shelf shelf;
    }

    @Entity
    static class Loan {
        @ManyToOne(fetch = FetchType.LAZY)
        Shelf getShelf() {
            return null;
        }
    }

    record Aisle(Map<String, Shelf[]> shelves) {}

    static class LazyEntities {
        @Cacheable("a")
        public Optional<Shelf> one(long id) {
            return null;
        }

        @Cacheable("b")
        public Page<Loan> page() {
            return null;
        }

        @Cacheable("c")
        public Aisle inARecord() {
            return null;
        }

        @Cacheable("d")
        public List<Copy> behindAnEagerOne() {
            return null;
        }
    }
}
