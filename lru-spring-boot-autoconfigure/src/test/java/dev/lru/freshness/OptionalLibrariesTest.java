package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.freshness.errors.Ledger;
import dev.lru.testing.Jvm;
import java.io.File;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reactor and spring-tx each work without the other, and without JDBC, JPA and JTA. */
class OptionalLibrariesTest {

    private static final String ALWAYS =
            "(test-)?classes|(spring-(boot|boot-autoconfigure|context|aop|beans|core|jcl|expression)"
                    + "|micrometer-(observation|commons)|jspecify|%s)-\\d.*";

    private static String runWith(String libraries, Class<?> program) throws Exception {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches(ALWAYS.formatted(libraries)))
                .collect(Collectors.joining(File.pathSeparator));
        return Jvm.run(program, "-cp", classPath);
    }

    @Test
    void publishersAreCachedWithoutSpringTx() throws Exception {
        assertThat(runWith("reactor-core|reactive-streams", Publishers.class))
                .contains("got [1, 1, 2, 2, 0, 3, 0, 4, 5]");
    }

    @Test
    void transactionsAreFollowedWithSpringTxAlone() throws Exception {
        assertThat(runWith("spring-tx", Transactions.class)).contains("got [1, 2, 2]");
    }

    @CacheConfig(cacheNames = "numbers")
    static class Publishers {

        private int loads;

        public static void main(String[] arguments) {
            try (var context = new AnnotationConfigApplicationContext(Publishers.class, LruAutoConfiguration.class)) {
                Publishers cached = context.getBean(Publishers.class);
                List<Supplier<Publisher<Integer>>> calls = List.of(
                        () -> cached.mono(1),
                        () -> cached.mono(1),
                        () -> cached.syncFlux(2),
                        () -> cached.syncFlux(2),
                        () -> cached.evict(1, Mono.just(0)),
                        () -> cached.mono(1),
                        () -> cached.evict(1, Mono.error(new IllegalStateException()))
                                .onErrorReturn(0),
                        () -> cached.evict(1, Mono.never()).or(cached.mono(3)),
                        () -> cached.mono(1));
                System.out.println("got "
                        + Flux.fromIterable(calls)
                                .concatMap(Supplier::get)
                                .collectList()
                                .block());
            }
        }

        @Cacheable(key = "#id")
        public Mono<Integer> mono(int id) {
            return Mono.just(++loads);
        }

        @Cacheable(key = "#id", sync = true)
        public Flux<Integer> syncFlux(int id) {
            return Flux.just(++loads);
        }

        @CacheEvict(key = "#id")
        public Mono<Integer> evict(int id, Mono<Integer> outcome) {
            return outcome;
        }
    }

    static class Transactions {

        private int loads;

        public static void main(String[] arguments) {
            try (var context = new AnnotationConfigApplicationContext(
                    Transactions.class, Ledger.Transactions.class, LruAutoConfiguration.class)) {
                Transactions cached = context.getBean(Transactions.class);
                TransactionTemplate template =
                        new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
                Integer undone = template.execute(status -> {
                    status.setRollbackOnly();
                    return cached.find();
                });
                Integer committed = template.execute(status -> cached.find());
                context.getBean(CacheManager.class).getCache("plain").get("missing");
                System.out.println("got " + List.of(undone, committed, cached.find()));
            }
        }

        @Cacheable("numbers")
        public int find() {
            return ++loads;
        }
    }
}
