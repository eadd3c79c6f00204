package dev.lru.audit;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Currency;
import java.util.LinkedList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kotlin.coroutines.Continuation;
import org.aopalliance.intercept.MethodInterceptor;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.CrudRepository;
import reactor.core.publisher.Mono;

/** Ways to write cache annotations that look like mistakes and are not. */
@Import({
    CorrectCode.Books.class,
    CorrectCode.Prices.class,
    CorrectCode.WholeClass.class,
    CorrectCode.Roles.class,
    CorrectCode.MatchingKeys.class,
    CorrectCode.OwnCalls.class,
    CorrectCode.Results.class,
    CorrectOwnAnnotations.class,
    CorrectCode.Shop.class,
    CorrectCode.Office.class,
    CorrectCode.Users.class,
    CorrectCode.Orders.class,
    CorrectCode.Countries.class
})
class CorrectCode {

    @Bean
    FactoryBean<Vets> vets() {
        return repository(Vets.class);
    }

    @Bean
    FactoryBean<Shelves> shelves() {
        return repository(Shelves.class);
    }

    /** Only the class says which cache it is. */
    @Bean
    Codes codes() {
        return new NamedCodes();
    }

    @Bean
    Titles titles() {
        return new RenamingTitles();
    }

    @Bean
    KeyGenerator byMethod() {
        return (target, method, args) -> method.getName();
    }

    /** Makes a proxy with no class behind it, as Spring Data does. */
    static <T> FactoryBean<T> repository(Class<T> type) {
        return new FactoryBean<>() {
            @Override
            public T getObject() {
                return ProxyFactory.getProxy(type, (MethodInterceptor) call -> null);
            }

            @Override
            public Class<T> getObjectType() {
                return type;
            }
        };
    }

    record Book(long id, String title, Optional<Book> sequel) {}

    interface Vets extends CrudRepository<String, Long> {
        @Override
        @Cacheable("vets")
        List<String> findAll();

        @Cacheable("vets")
        Page<String> findAll(Pageable pageable);

        /** Spring reads the name from the class that implements the repository. */
        @Override
        @CacheEvict(cacheNames = "vets", key = "#entity")
        void delete(String vet);
    }

    interface Titles {
        @Cacheable(cacheNames = "titles", key = "#isbn")
        String of(String code);
    }

    static class RenamingTitles implements Titles {
        @Override
        public String of(String isbn) {
            return null;
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Cacheable(cacheNames = "bookByTitle", key = "#title.toLowerCase()")
    @interface CachedByTitle {}

    @CacheConfig(cacheNames = "books")
    static class Books {
        @Cacheable
        public Book findById(long id) {
            return null;
        }

        @Cacheable
        public Optional<Book> findById(Long id) {
            return null;
        }

        @Cacheable
        public Mono<Book> getByIdAsync(long id) {
            return null;
        }

        @Cacheable
        public Book findByIsbn(String isbn) {
            return null;
        }

        @Cacheable(key = "#id", unless = "#result == null")
        public Book sharedOnPurpose(long id) {
            return null;
        }

        @CachedByTitle
        public Book byTitle(String title) {
            return null;
        }

        @CachePut(key = "#result.id", condition = "#result != null")
        public Book save(Mistakes.Query draft) {
            return null;
        }

        @CacheEvict
        public void remove(long id) {}

        @CacheEvict(allEntries = true)
        public void reload(Mistakes.Query query) {}
    }

    static class Prices {
        @Cacheable(cacheNames = "prices", condition = "#id < 0")
        public String draft(long id) {
            return null;
        }

        @Cacheable(cacheNames = "prices", condition = "#id >= 0")
        public Long published(long id) {
            return null;
        }

        @Cacheable("prices")
        public Long of(Currency currency, DayOfWeek day, int[] sizes, Book book, Class<?> type) {
            return null;
        }

        @Cacheable(cacheNames = "prices", keyGenerator = "byMethod")
        public Long generated(Mistakes.Query query) {
            return null;
        }

        @Cacheable(cacheNames = "prices", key = "@byMethod.toString() + #a0 + #root.args[0]")
        public Long withBean(long id) {
            return null;
        }

        @Cacheable(cacheNames = "prices", key = "#ids.![#this + 1]")
        public Long projected(List<Long> ids) {
            return null;
        }

        @Cacheable(cacheNames = "prices", key = "(#twice = #id * 2) + #twice")
        public Long assigned(long id) {
            return null;
        }

        @Cacheable("suspended")
        public Object suspending(long id, Continuation<? super String> continuation) {
            return null;
        }
    }

    @Cacheable(cacheNames = "whole", key = "{methodName, #p0}")
    static class WholeClass {

        public String find(long id) {
            return null;
        }

        private String helper() {
            return null;
        }

        static String utility() {
            return null;
        }
    }

    static class Elsewhere {
        @Cacheable(cacheNames = "other", cacheManager = "other")
        public String names() {
            return null;
        }

        @Cacheable(cacheNames = "other", cacheManager = "other")
        public Long sizes() {
            return null;
        }
    }

    record Programmatic(ObjectProvider<CacheManager> caches) {}

    interface Codes {
        @Cacheable
        String of(long id);
    }

    @CacheConfig(cacheNames = "codes")
    static class NamedCodes implements Codes {
        @Override
        public String of(long id) {
            return null;
        }
    }

    @CacheConfig(cacheNames = "roles")
    static class Roles extends Mistakes.Nameless {
        @Override
        public Object find(long id) {
            return super.find(id);
        }
    }

    interface Identified {}

    record Isbn(String text) implements Identified {}

    record Ean(String text) implements Identified {}

    /** Each evict and put can equal a cached key. */
    static class MatchingKeys {
        @Cacheable("boxed")
        public void find(long id) {}

        @CacheEvict("boxed")
        public void boxed(Long id) {}

        @CacheEvict("boxed")
        public void anything(Serializable id) {}

        @CacheEvict(cacheNames = "boxed", key = "#book.id")
        public void byProperty(Book book) {}

        @CacheEvict(cacheNames = "boxed", key = "#id.longValue()")
        public void converted(int id) {}

        @CacheEvict(cacheNames = "boxed", key = "#id + 0L")
        public void computed(int id) {}

        @CacheEvict(cacheNames = "boxed", keyGenerator = "byMethod")
        public void generated(Book book) {}

        @CacheEvict("boxed")
        public void spread(Long... ids) {}

        @CachePut(cacheNames = "boxed", key = "#result.id")
        public Optional<Book> save(String title) {
            return null;
        }

        @Caching(
                evict = {
                    @CacheEvict(
                            cacheNames = {"boxed", "text"},
                            key = "#book.id"),
                    @CacheEvict(cacheNames = "text", allEntries = true)
                })
        public void both(Book book) {}

        @Cacheable(cacheNames = "text", key = "'book:' + #id")
        public void prefixed(long id) {}

        @Cacheable(cacheNames = "text", key = "methodName")
        public void all() {}

        @CacheEvict(cacheNames = "text", key = "'book' + ':' + #book.id")
        public void samePrefix(Book book) {}

        @CacheEvict(cacheNames = "text", key = "'all'")
        public void sameConstant() {}

        @CacheEvict("text")
        public void anyText(String key) {}

        @Cacheable("pairs")
        public void pair(String tenant, long id) {}

        @CacheEvict(
                cacheNames = "pairs",
                key = "new org.springframework.cache.interceptor.SimpleKey(#tenant, #book.id)")
        public void built(String tenant, Book book) {}

        @Cacheable("lists")
        public void list(ArrayList<Long> ids) {}

        @CacheEvict("lists")
        public void otherList(LinkedList<Long> ids) {}

        @CacheEvict(cacheNames = "lists", key = "{#first, #second}")
        public void inlineList(long first, long second) {}

        @Cacheable("siblings")
        public void byIsbn(Isbn isbn) {}

        @CacheEvict("siblings")
        public void byEan(Ean ean) {}

        @CacheEvict("filledByHand")
        public void nothingAnnotatedStores(Book book) {}

        @Cacheable(cacheNames = "off", key = "#idd", condition = "false")
        public void switchedOff(Mistakes.Query query) {}

        @CacheEvict(cacheNames = "boxed", key = "not an expression", condition = " FALSE ")
        public void evictSwitchedOff() {}
    }

    /** Calls between a bean's own methods that lose nothing. */
    @CacheConfig(cacheNames = "own")
    static class OwnCalls {
        @Lazy
        @Autowired
        private OwnCalls self;

        @Cacheable
        public String find(long id) {
            return null;
        }

        @Cacheable(key = "#book.id")
        public String findFor(Book book) {
            return find(book.id());
        }

        @CachePut
        public String refresh(long id) {
            return find(id);
        }

        @CacheEvict
        public void remove(long id) {}

        @CacheEvict(allEntries = true)
        public void removeAll(List<Long> ids) {
            ids.forEach(this::remove);
            ids.forEach(id -> removeQuietly(id));
        }

        private void removeQuietly(long id) {
            remove(id);
        }

        public void throughTheProxy(List<Long> ids, OwnCalls other) {
            self.remove(hashCode());
            ids.forEach(self::remove);
            ids.forEach(id -> self.find(id));
            other.findFor(new Book(hashCode(), toString(), Optional.empty()));
            ids.forEach(new Consumer<>() {
                @Override
                public void accept(Long id) {
                    self.remove(id);
                }
            });
        }

        public final void onTheProxyItself(long id) {
            remove(id);
        }

        public void overload() {
            remove("not the annotated one");
        }

        void remove(String name) {}
    }

    @Entity
    static class Author {
        @Id
        long id;

        @ManyToOne
        Author mentor;

        @ElementCollection(fetch = FetchType.EAGER)
        List<String> names;
    }

    interface Shelves {
        @Cacheable("shelves")
        @EntityGraph(attributePaths = "labels")
        Mistakes.Shelf findById(long id);

        @Cacheable("allShelves")
        @Query("select s from Shelf s left join fetch s.labels")
        List<Mistakes.Shelf> findAll();
    }

    static class Results {
        @Cacheable("authors")
        public List<Author> eager() {
            return null;
        }

        @Cacheable("futures")
        public Future<String> future() {
            return null;
        }

        @Cacheable("stages")
        public CompletionStage<String> stage() {
            return null;
        }

        @Cacheable("iterables")
        public Iterable<String> iterable() {
            return null;
        }

        @CacheEvict(cacheNames = "iterables", allEntries = true)
        public Stream<Mistakes.Shelf> notStored() {
            return null;
        }
    }

    static class Countries {
        String name(String code) {
            return code;
        }
    }

    /** Whichever bean runs it, the result is the same. */
    abstract static class WithCountries {
        private final Log log = LogFactory.getLog(getClass());

        @Autowired
        private Countries countries;

        @Cacheable("countries")
        public String country(String code) {
            log.debug("Loading");
            return Optional.of(code).map(this::lookUp).orElseThrow();
        }

        String lookUp(String code) {
            return countries.name(code);
        }
    }

    static class Shop extends WithCountries {}

    static class Office extends WithCountries {}

    abstract static class Finder<I> {
        abstract String kind();

        @Cacheable("typedIds")
        public String byTypedId(I id) {
            return kind();
        }

        @Cacheable(cacheNames = "byTarget", key = "target.toString() + #id")
        public String byTarget(long id) {
            return kind();
        }

        @Cacheable(cacheNames = "byClass", key = "{#root.targetClass.name, #id}")
        public String byClass(long id) {
            return kind();
        }
    }

    static class Users extends Finder<UUID> {
        @Override
        String kind() {
            return "user";
        }
    }

    static class Orders extends Finder<Long> {
        @Override
        String kind() {
            return "order";
        }
    }
}
