package dev.lru.benchmarks;

import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ProxyType;
import org.springframework.context.annotation.Proxyable;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.data.annotation.Id;
import org.springframework.data.keyvalue.core.KeyValueTemplate;
import org.springframework.data.keyvalue.repository.support.KeyValueRepositoryFactory;
import org.springframework.data.map.MapKeyValueAdapter;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** What {@link Shapes} refers to, and the shapes that need a proxy of their own. */
@Import({Shapes.class, ShapeBeans.Guarded.class, ShapeBeans.FreeTransactions.class})
public class ShapeBeans {

    /** Set by the advice, to prove that it runs on a hit. */
    static boolean advised;

    @Bean
    KeyGenerator firstArgument() {
        return (target, method, arguments) -> arguments[0];
    }

    @Bean
    Titles titles() {
        return new Titles();
    }

    @Bean
    CacheResolver byMethodName(CacheManager caches) {
        return call -> List.of(caches.getCache(call.getMethod().getName()));
    }

    @Bean
    @Proxyable(ProxyType.INTERFACES)
    Finder finder() {
        return id -> Catalogue.load();
    }

    @Bean
    Books books() {
        return new KeyValueRepositoryFactory(new KeyValueTemplate(new MapKeyValueAdapter())).getRepository(Books.class);
    }

    /** Stands outside the cache, as method security does, and does next to nothing. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Advisor guard() {
        NameMatchMethodPointcutAdvisor advisor = new NameMatchMethodPointcutAdvisor((MethodInterceptor) call -> {
            advised = true;
            return call.proceed();
        });
        advisor.setMappedName("behindAdvice");
        advisor.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return advisor;
    }

    public static class Titles {
        public String of(Catalogue.Request request) {
            return request.title();
        }
    }

    public interface Finder {
        @Cacheable("interfaceProxy")
        String find(Long id);
    }

    public record Book(@Id Long id) {}

    public interface Books extends Repository<Book, Long> {
        /** Passes through the same proxies as a query method, and has a body that costs nothing. */
        @Cacheable("repository")
        default String findTitle(Long id) {
            return Catalogue.load();
        }
    }

    public static class Guarded {
        @Cacheable("behindAdvice")
        public String behindAdvice(Long id) {
            return Catalogue.load();
        }
    }

    /** Spring's whole handling of a transaction, with no database behind it. */
    static class FreeTransactions extends AbstractPlatformTransactionManager {

        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }
}
