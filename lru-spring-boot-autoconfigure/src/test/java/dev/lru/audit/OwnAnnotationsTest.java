package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import dev.lru.cache.LruCacheManager;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheManagerProxy;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class OwnAnnotationsTest extends AuditTestBase {

    record Book(long id, int seconds) {}

    static class Tags {
        @Cacheable("a")
        @CacheTags("book:#id")
        public void malformed(long id) {}

        @Cacheable("b")
        @CacheTags({"'fine'", "'book:' + #idd"})
        public void misspelt(long id) {}

        @Cacheable("c")
        @CacheTags("books")
        public void unquoted() {}

        @Cacheable("d")
        @CacheTags({})
        public void empty() {}

        @CacheEvict(cacheNames = "e", allEntries = true)
        @CacheTags("'books'")
        public void storesNothing() {}

        @EvictTags(value = "'book:' + #result.id", beforeInvocation = true)
        public void tooEarly(long id) {}

        @EvictTags(value = "'books'", condition = "#id >")
        public void badCondition(long id) {}
    }

    @Test
    void badTagsStopStartUp() {
        assertThat(failureOf(runner.withBean(Tags.class)))
                .contains(
                        "malformed(long): @CacheTags(\"book:#id\") is not a valid expression",
                        "misspelt(long): @CacheTags(\"'book:' + #idd\") names no parameter",
                        "unquoted(): @CacheTags(\"books\") reads a property",
                        "empty(): @CacheTags lacks an expression",
                        "storesNothing(): @CacheTags has no effect, because the method has no @Cacheable or @CachePut",
                        "tooEarly(long): @EvictTags(\"'book:' + #result.id\") is evaluated before the method runs",
                        "Remove beforeInvocation",
                        "badCondition(long): condition = \"#id >\" is not a valid expression");
    }

    static class Lifetimes {
        @Cacheable("a")
        @CacheLifetime("5 minutes")
        public void words() {}

        @Cacheable("b")
        @CacheLifetime("300")
        public void noUnit() {}

        @Cacheable("c")
        @CacheLifetime("-5m")
        public void negative() {}

        @Cacheable("d")
        @CacheLifetime("${no.such.lifetime}")
        public void unresolvable() {}

        @Cacheable("e")
        @CacheLifetime("${bad.lifetime}")
        public void badlyConfigured() {}

        @Cacheable("f")
        @CacheLifetime("#reslt.expiresIn")
        public void misspelt() {}

        @Cacheable("g")
        @CacheLifetime("#result.seconds")
        public Book number() {
            return null;
        }
    }

    static class LifetimeAlone {
        @CacheLifetime("5m")
        public void alone() {}
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void badLifetimesStopStartUp(boolean strictPlaceholders) {
        ApplicationContextRunner application = strictPlaceholders
                ? runner.withConfiguration(AutoConfigurations.of(PropertyPlaceholderAutoConfiguration.class))
                : runner;

        assertThat(failureOf(application
                        .withBean(Lifetimes.class)
                        .withBean(LifetimeAlone.class)
                        .withPropertyValues("bad.lifetime=soon")))
                .contains(
                        "words(): @CacheLifetime(\"5 minutes\") is not a lifetime",
                        "noUnit(): @CacheLifetime(\"300\") is not a lifetime",
                        "negative(): @CacheLifetime(\"-5m\") is not a lifetime",
                        "unresolvable(): @CacheLifetime(\"${no.such.lifetime}\") has a placeholder that cannot be resolved",
                        "badlyConfigured(): @CacheLifetime(\"${bad.lifetime}\") is \"soon\", which is not a lifetime",
                        "misspelt(): @CacheLifetime(\"#reslt.expiresIn\") names no parameter",
                        "number(): @CacheLifetime(\"#result.seconds\") gives a Integer",
                        "alone(): @CacheLifetime has no effect");
    }

    interface Declared {
        @Cacheable("z")
        List<Book> inherited(@EachKey List<Long> ids);
    }

    static class Bulk implements Declared {
        @Cacheable("a")
        public Map<Long, Book> single(@EachKey long id) {
            return null;
        }

        @Cacheable("b")
        public Map<Long, Book> twice(@EachKey List<Long> ids, @EachKey List<Long> more) {
            return null;
        }

        @Cacheable("c")
        public Page<Book> page(@EachKey("id") List<Long> ids) {
            return null;
        }

        @Cacheable("d")
        public Mono<Book> one(@EachKey("id") List<Long> ids) {
            return null;
        }

        @Cacheable("e")
        public Flux<Book> unnamed(@EachKey List<Long> ids) {
            return null;
        }

        @Cacheable("f")
        public List<Book> misspelt(@EachKey("idd") List<Long> ids) {
            return null;
        }

        @Cacheable("g")
        public List<Book> variable(@EachKey("#id") List<Long> ids) {
            return null;
        }

        @Cacheable("h")
        public List<Book> malformed(@EachKey("id +") List<Long> ids) {
            return null;
        }

        @Cacheable("i")
        public List<Book> otherType(@EachKey("id") List<Integer> ids) {
            return null;
        }

        @Cacheable("j")
        public Map<String, Book> otherKeys(@EachKey List<Long> ids) {
            return null;
        }

        @Cacheable("k")
        public Map<Mistakes.Query, Book> byIdentity(@EachKey List<Mistakes.Query> queries) {
            return null;
        }

        @Override
        public List<Book> inherited(List<Long> ids) {
            return null;
        }
    }

    static class BulkAlone {
        public void alone(@EachKey List<Long> ids) {}
    }

    @Test
    void bulkMethodsThatCannotBeSplitStopStartUp() {
        assertThat(failureOf(runner.withBean(Bulk.class).withBean(BulkAlone.class)))
                .contains(
                        "single(long): @EachKey is on a long, which is not a collection",
                        "twice(List, List): @EachKey is on more than one parameter",
                        "page(List): its result, a Page, cannot be split",
                        "one(List): its result, a Mono, cannot be split",
                        "unnamed(List): it returns a collection, and @EachKey does not say",
                        "inherited(List): it returns a collection",
                        "misspelt(List): @EachKey(\"idd\") names no property of Book",
                        "variable(List): @EachKey(\"#id\") names no property of Book",
                        "malformed(List): @EachKey(\"id +\") is not a valid expression",
                        "otherType(List): its elements are of type Integer, and @EachKey(\"id\") of type Long",
                        "otherKeys(List): its elements are of type Long, and the keys of the returned Map of type String",
                        "alone(List): @EachKey has no effect");
        assertThat(output).contains("byIdentity(List): the default key holds a");
    }

    static class Arranged {
        @Cacheable("a")
        public List<Book> paged(@EachKey("id") List<Long> ids, PageRequest page) {
            return null;
        }

        @Cacheable("b")
        public Map<Long, Book> sorted(Sort sort, @EachKey List<Long> ids) {
            return null;
        }

        @Cacheable("c")
        public Map<Long, List<Book>> limited(@EachKey List<Long> authors, Limit limit) {
            return null;
        }

        @Cacheable("d")
        public Flux<Book> scrolled(@EachKey("id") List<Long> ids, Optional<ScrollPosition> position) {
            return null;
        }

        @Cacheable("e")
        public List<Book> ordered(@EachKey("id") List<Long> ids, Sort.Order... orders) {
            return null;
        }

        @Cacheable("f")
        public List<Book> compared(@EachKey("id") List<Long> ids, Comparator<Book> order) {
            return null;
        }
    }

    @Test
    void pagingOrSortingTheElementsStopsStartUp() {
        assertThat(failureOf(runner.withBean(Arranged.class)))
                .contains(
                        "paged(List, PageRequest): its PageRequest would apply only to the elements that are missing",
                        "sorted(Sort, List): its Sort would",
                        "limited(List, Limit): its Limit would",
                        "scrolled(List, Optional): its ScrollPosition would",
                        "ordered(List, Order[]): its Order would",
                        "compared(List, Comparator): its Comparator would",
                        "Fix: Remove @EachKey to cache the whole result");
    }

    @Test
    void withTheAuditOffSuchAMethodFailsItsCalls() {
        runner.withBean(Arranged.class)
                .withPropertyValues("lru.audit.enabled=false")
                .run(context -> assertThatIllegalStateException()
                        .isThrownBy(() -> context.getBean(Arranged.class).paged(List.of(1L), PageRequest.of(0, 2)))
                        .withMessageContainingAll("its PageRequest would apply only", "Remove @EachKey"));
    }

    static class ArrangedWithinEachValue {
        @Cacheable("a")
        public Map<Long, List<Book>> sorted(@EachKey List<Long> authors, Sort sort) {
            return Map.of(1L, List.of());
        }

        @Cacheable("b")
        public Map<Long, Page<Book>> paged(@EachKey List<Long> authors, Pageable page) {
            return Map.of(1L, Page.empty());
        }

        @CacheEvict(cacheNames = "c", key = "#ids")
        public void delete(@EachKey List<Long> ids, Limit limit) {}
    }

    @Test
    void pagingOrSortingWithinEachValueIsAccepted() {
        ApplicationContextRunner application = runner.withBean(ArrangedWithinEachValue.class);

        assertSilent(application);
        application.run(context -> {
            ArrangedWithinEachValue books = context.getBean(ArrangedWithinEachValue.class);
            assertThat(books.sorted(List.of(1L), Sort.by("title"))).containsOnlyKeys(1L);
            assertThat(books.paged(List.of(1L), PageRequest.of(0, 2))).containsOnlyKeys(1L);
        });
    }

    static class Hidden {
        @EvictTags("'books'")
        private void hidden() {}
    }

    @Test
    void anUnreachableEvictOfTagsIsAWarning() {
        assertThat(warningOf(runner.withBean(Hidden.class))).contains("hidden()", "it is private");
    }

    static class Catalogue {
        @Cacheable("books")
        @CacheTags("'books'")
        @CacheLifetime("5m")
        public Map<Long, Book> books(@EachKey List<Long> ids) {
            return null;
        }

        @EvictTags("'books'")
        public void reload() {}
    }

    @Test
    void onAnotherProviderTheyStopStartUpWhateverTheSettings() {
        ApplicationContextRunner application = runner.withBean(Catalogue.class)
                .withPropertyValues("lru.audit.enabled=false", "lru.audit.ignore=other-provider");

        for (CacheManager manager :
                List.of(new ConcurrentMapCacheManager(), new CompositeCacheManager(new CaffeineCacheManager()))) {
            assertThat(failureOf(application.withBean(CacheManager.class, () -> manager)))
                    .contains(
                            "books(List): @CacheTags and @CacheLifetime and @EachKey would be ignored, because the cache"
                                    + " \"books\" belongs to another provider",
                            "reload(): @EvictTags would be ignored")
                    .doesNotContain("lru.audit.ignore");
        }
    }

    @Test
    void withTheApplicationsOwnInterceptorTheyStopStartUp() {
        assertThat(failureOf(runner.withBean(Catalogue.class).withUserConfiguration(OwnInterceptor.class)))
                .contains("reload(): @EvictTags would be ignored", "in place of the starter's interceptor");
    }

    static class OwnInterceptor {
        @Bean
        @Primary
        static CacheInterceptor ownInterceptor() {
            CacheInterceptor interceptor = new CacheInterceptor();
            interceptor.setCacheOperationSource(new AnnotationCacheOperationSource());
            return interceptor;
        }
    }

    @Test
    void ourCachesCountBehindADecoratorAndInAComposite() {
        for (CacheManager manager : List.of(
                new TransactionAwareCacheManagerProxy(new LruCacheManager()),
                new CompositeCacheManager(new ConcurrentMapCacheManager("other"), new LruCacheManager()))) {
            assertSilent(runner.withBean(Catalogue.class).withBean(CacheManager.class, () -> manager));
        }
    }

    @Test
    void withCachingOffTheyDoNothing() {
        ApplicationContextRunner application =
                runner.withBean(Catalogue.class).withBean(Tags.class).withBean(Bulk.class);

        assertSilent(application.withBean(CacheManager.class, NoOpCacheManager::new));
        assertSilent(application.withPropertyValues("lru.enabled=false"));
    }
}
