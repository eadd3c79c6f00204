package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.spring.TransactionWatcher;
import dev.lru.freshness.transaction.Scope;
import dev.lru.testing.Jvm;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** With every use of Spring's internals failing, the answers are still right, and each failure is logged once. */
class ProbesTest {

    @Test
    void everyFallbackGivesRightAnswersAndOneLine() throws Exception {
        List<String> warnings = Jvm.run(WithoutProbes.class, "-Ddev.lru.probes.off=true")
                .lines()
                .filter(line -> line.contains("Cannot reach"))
                .map(line -> line.replaceAll(".*Cannot reach (.*) in this version.*", "$1"))
                .toList();

        assertThat(warnings)
                .containsExactlyInAnyOrder(
                        "the arguments of a SimpleKey",
                        "a class proxy's callback",
                        "the marker RESULT_UNAVAILABLE",
                        "a JPA factory's initializer",
                        "the target of a lazy connection",
                        "the connection of a " + R2dbcTransactionManager.class.getName()
                                + "$ConnectionFactoryTransactionObject");
    }

    static class Pairs {

        @Cacheable("pairs")
        public String find(List<Integer> ids, String language) {
            return ids + language + Database.read(1);
        }

        @CacheEvict("pairs")
        public void evict(List<Integer> ids, String language) {}

        @Cacheable(cacheNames = "results", key = "@keys.apply(#result)")
        public String byAParameterNamedResult(String result) {
            return result;
        }

        @Cacheable(cacheNames = "results", key = "#id")
        @CachePut(cacheNames = "copies", key = "#id", condition = "#id > 1 and #result != null")
        public String findAndCopy(int id) {
            return Database.read(id);
        }
    }

    static final class WithoutProbes {

        public static void main(String[] arguments) throws Exception {
            Database.reset();
            keysAndConditions();
            Database.reset();
            persistenceContexts();
            Database.reset();
            reactiveTransactions();
            System.exit(0);
        }

        private static void keysAndConditions() throws Exception {
            AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
            context.registerBean("keys", Function.class, Function::identity);
            context.registerBean(PlatformTransactionManager.class, () -> new JdbcTransactionManager(Database.SOURCE));
            context.register(Pairs.class, LruAutoConfiguration.class);
            context.refresh();
            Pairs pairs = context.getBean(Pairs.class);

            assertThat(pairs.find(List.of(1), "en")).isSameAs(pairs.find(List.of(1), "en"));
            App.run(context.getBean(PlatformTransactionManager.class), TransactionDefinition.withDefaults(), status -> {
                List<Integer> changedLater = new ArrayList<>(List.of(1));
                Database.write(1, "new");
                pairs.evict(changedLater, "en");
                changedLater.set(0, 2);
                assertThat(Work.elsewhere(() -> pairs.find(List.of(1), "en"))).isEqualTo("[1]enold");
            });
            assertThat(pairs.find(List.of(1), "en")).isEqualTo("[1]ennew");

            assertThat(Stream.of("a", "b", "a").map(pairs::byAParameterNamedResult))
                    .containsExactly("a", "b", "a");
            assertThat(Stream.of(1, 2, 1, 2).map(pairs::findAndCopy)).containsExactly("new", "old", "new", "old");
            assertThat(context.getBean(LruCacheManager.class)
                            .getCache("copies")
                            .getNativeCache()
                            .oldestFirst())
                    .containsExactly(2);
        }

        /** Does by hand what open-in-view does. */
        private static void persistenceContexts() throws Exception {
            App app = new App(Setup.jdbc());
            app.context
                    .getBean(TransactionWatcher.class)
                    .postProcessBeforeInitialization(new LocalContainerEntityManagerFactoryBean(), "jpa");
            for (String expected : Arrays.asList(null, "new")) {
                Caller.current().serve(new Scope(Moments.now()));
                EntityManagerFactory factory = Database.JPA.obtain();
                try (EntityManager context = factory.createEntityManager()) {
                    TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(context));
                    if (Database.entity(1).name.equals("old")) {
                        Work.elsewhere(() -> app.update(1, "new"));
                    }
                    app.methods.plain(1, () -> Database.entity(1).name);
                    TransactionSynchronizationManager.unbindResource(factory);
                }
                assertThat(app.lru.peek(1)).isEqualTo(expected);
            }
        }

        private static void reactiveTransactions() {
            App app =
                    new App(new Setup(Setup.Route.SHORTCUT, Setup.Advice.CACHE_INSIDE, Setup.Backend.R2DBC, List.of()));
            TransactionalOperator transactions =
                    TransactionalOperator.create(app.context.getBean(ReactiveTransactionManager.class));
            IntFunction<Mono<String>> find = id -> Mono.defer(() -> app.methods.mono(id, () -> Mono.just("loaded")));

            transactions.transactional(find.apply(1)).block();
            transactions
                    .execute(status -> find.apply(2).doOnNext(value -> status.setRollbackOnly()))
                    .blockLast();
            transactions
                    .transactional(Mono.fromRunnable(() -> app.lru.remove(3)).then(find.apply(3)))
                    .block();

            assertThat(app.lru.oldestFirst()).containsExactly(1);
        }
    }
}
