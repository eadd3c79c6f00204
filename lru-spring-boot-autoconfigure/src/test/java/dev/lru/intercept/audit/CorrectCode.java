package dev.lru.intercept.audit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.DayOfWeek;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import kotlin.coroutines.Continuation;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.repository.CrudRepository;
import reactor.core.publisher.Mono;

/** Ways to write cache annotations that look like mistakes and are not. */
@Import({CorrectCode.Books.class, CorrectCode.Prices.class, CorrectCode.WholeClass.class})
class CorrectCode {

    @Bean
    FactoryBean<Vets> vets() {
        return repository(Vets.class);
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
}
