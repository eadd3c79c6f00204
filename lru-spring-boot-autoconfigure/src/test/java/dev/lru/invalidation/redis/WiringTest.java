package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.PATIENT;
import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.actuate.LruEndpointSection;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruCacheManagerFactory;
import dev.lru.autoconfigure.LruRedisAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.LinkEvent;
import dev.lru.metrics.RedisLinkMeterBinder;
import dev.lru.testing.Logs;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.LettuceClientConfigurationBuilderCustomizer;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class WiringTest {

    @RegisterExtension
    final Deployment deployment = new Deployment();

    private int deadPort;
    private ApplicationContextRunner withoutRedis;
    private ApplicationContextRunner runner;

    @BeforeEach
    void aimAtAReservedPort() throws IOException {
        deadPort = deployment.own(new ReservedPort()).number();
        withoutRedis = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(LruAutoConfiguration.class, LruRedisAutoConfiguration.class))
                .withPropertyValues(
                        "spring.data.redis.host=" + ReservedPort.HOST, "spring.data.redis.port=" + deadPort);
        runner = withoutRedis.withConfiguration(
                AutoConfigurations.of(RedisAutoConfiguration.class, CacheAutoConfiguration.class));
    }

    @Test
    void isOffByDefault() {
        runner.run(context ->
                assertThat(context).hasSingleBean(LruCacheManager.class).doesNotHaveBean(InvalidationLink.class));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru.enabled=false", "spring.cache.type=none"})
    void backsOffWithTheCacheManager(String setting) {
        runner.withPropertyValues("lru.redis.enabled=true", setting)
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(InvalidationLink.class));
    }

    @ParameterizedTest
    @CsvSource({
        "org.springframework.data.redis.connection.RedisConnectionFactory, spring-boot-starter-data-redis",
        "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration, spring-boot-starter-data-redis",
        "io.lettuce.core.RedisClient, io.lettuce:lettuce-core"
    })
    void aMissingLibraryStopsStartUpWithTheFixEvenWhenLazy(Class<?> missing, String fix) {
        ApplicationContextRunner without = withoutRedis
                .withClassLoader(new FilteredClassLoader(missing))
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()));

        without.run(context -> assertThat(context).hasSingleBean(LruCacheManager.class));
        assertRefused(without, "not on the class path", fix);
    }

    @Test
    void aStaticMasterAndReplicasStopStartUp() {
        var nodes = new RedisStaticMasterReplicaConfiguration(ReservedPort.HOST, deadPort);

        assertRefused(
                withoutRedis.withBean(LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(nodes)),
                "master and replicas",
                "spring.data.redis.host");
    }

    @Test
    void severalConnectionFactoriesStopStartUp() {
        assertRefused(
                withoutRedis
                        .withBean("one", LettuceConnectionFactory.class, this::deadFactory)
                        .withBean("two", LettuceConnectionFactory.class, this::deadFactory),
                "@Primary");
    }

    @Test
    void aBoundTooShortToKeepStopsStartUp() {
        assertRefused(runner.withPropertyValues("lru.redis.max-staleness=5ms"), "max-staleness is 5ms", "100ms");
    }

    @Test
    void sharesTheUsersOwnManagerAndWritesMadeDuringStartUp() throws IOException {
        int port = deployment.redis().port();
        Instance reader = deployment.join(port, PATIENT).fill("a", "b");

        deployment.start(port, List.of(OwnManagerThatEvictsEarly.class), PATIENT);

        reader.awaitKeys("b");
    }

    @Test
    void worksLazilyAndOverTheOlderProtocol() throws IOException {
        int port = deployment.redis().port();
        Instance lazy = deployment.join(port, PATIENT, "spring.main.lazy-initialization=true");
        Instance older = deployment.start(port, List.of(Resp2.class), PATIENT).awaitUp();
        lazy.fill("a", "b");
        older.fill("a", "b");

        lazy.books().evict("a");
        older.books().evict("b");

        lazy.awaitKeys();
        older.awaitKeys();
    }

    @ParameterizedTest
    @ValueSource(classes = {HiddenManager.class, ManagerInAPostProcessor.class})
    void sharesAManagerThatNoPostProcessorSees(Class<?> beans) throws IOException {
        int port = deployment.redis().port();
        Instance reader = deployment.join(port, PATIENT).fill("a", "b");
        Instance writer = deployment.start(port, List.of(beans), PATIENT);

        writer.context().getBean(CacheManager.class).getCache("books").evict("a");

        reader.awaitKeys("b");
    }

    @Test
    void aWriteInPreDestroyIsSentAtOnce() throws IOException {
        int port = deployment.redis().port();
        Instance reader = deployment.join(port, PATIENT).fill("a", "b");
        Instance writer = deployment.start(port, List.of(EvictsWhenDestroyed.class), PATIENT);
        List<Object> seenDuringDestroy = new ArrayList<>();
        writer.context().getBean(EvictsWhenDestroyed.class).afterwards = () -> {
            reader.awaitKeys("b");
            seenDuringDestroy.addAll(reader.keys());
        };

        writer.close();

        assertThat(seenDuringDestroy).containsExactly("b");
        eventually(() -> assertThat(reader.link().peers()).isZero());
        assertThat(reader.keys()).containsExactly("b");
    }

    @Test
    void aWriteInPreDestroyIsSentThoughTheContextHadBeenStopped() throws IOException {
        int port = deployment.redis().port();
        Instance reader = deployment.join(port, PATIENT).fill("a", "b");
        Instance writer = deployment.start(port, List.of(EvictsWhenDestroyed.class), PATIENT);

        writer.context().stop();
        eventually(() -> assertThat(reader.link().peers()).isZero());
        writer.close();

        reader.awaitKeys("b");
    }

    @Test
    void evictionsThatAStopGaveUpAreMadeGoodAtTheNextStart() throws IOException {
        RedisServer redis = deployment.redis();
        RedisServer replica = deployment.redis("--replicaof", ReservedPort.HOST, "" + deadPort);
        Cable cable = deployment.cableTo(replica);
        Instance reader = deployment.join(redis.port(), PATIENT).fill("a");
        Instance writer = deployment.start(cable.port(), List.of(), PATIENT);

        writer.books().evict("a");
        writer.context().stop();
        cable.switchTo(redis);
        writer.context().start();

        reader.awaitKeys();
    }

    @Test
    void aContextThatIsStoppedAndStartedSendsWhatWasWrittenBetween() throws IOException {
        int port = deployment.redis().port();
        Instance reader = deployment.join(port, PATIENT).fill("a", "b");
        Instance writer = deployment.join(port, PATIENT);

        writer.context().stop();
        writer.books().evict("a");
        writer.context().start();

        reader.awaitKeys("b");
    }

    @Test
    void closingLeavesNoThreadWhetherRedisIsUpDownOrSilent() throws IOException {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        cable.cut();

        for (int port : List.of(redis.port(), deadPort, cable.port())) {
            Instance instance = deployment.start(port, List.of());
            assertThat(linkThreads()).isNotEmpty();

            instance.close();

            eventually(() -> assertThat(linkThreads()).isEmpty());
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aCleanStartAndStopLogNoWarning(CapturedOutput output) throws IOException {
        int port = deployment.redis().port();

        for (int round = 0; round < 5; round++) {
            deployment.join(port, PATIENT).close();
        }

        assertThat(Logs.warnings(output)).isEmpty();
    }

    @Test
    void theEndpointAndTheMetersShowTheLink() throws IOException {
        RedisServer redis = deployment.redis();
        Instance reader = deployment.join(redis.port(), PATIENT);
        Instance writer = deployment.join(redis.port(), PATIENT);
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        reader.context().getBean(RedisLinkMeterBinder.class).bindTo(registry);

        writer.books().evict("a");
        eventually(() -> assertThat(reader.link().count(LinkEvent.KEY_RECEIVED)).isOne());

        assertThat(reader.context().getBean(LruEndpointSection.class).describe())
                .containsEntry("state", "up")
                .containsEntry("channel", "lru:shop")
                .containsEntry("peers", 1)
                .containsEntry("messagesReceived", 2L)
                .containsEntry("keysReceived", 1L)
                .containsEntry("tagsReceived", 0L)
                .containsEntry("gaps", 0L)
                .hasEntrySatisfying("lagMillis", lag -> assertThat((Double) lag).isPositive());
        assertThat(registry.scrape())
                .contains(
                        "lru_redis_up 1.0",
                        "lru_redis_peers 1.0",
                        "lru_redis_messages_total{result=\"received\"} 2.0",
                        "lru_redis_keys_total{result=\"received\"} 1.0",
                        "lru_redis_tags_total{result=\"received\"} 0.0",
                        "lru_redis_gaps_total 0.0",
                        "lru_redis_lag_seconds ");
    }

    private LettuceConnectionFactory deadFactory() {
        return new LettuceConnectionFactory(ReservedPort.HOST, deadPort);
    }

    private static void assertRefused(ApplicationContextRunner application, String... message) {
        application
                .withPropertyValues("lru.redis.enabled=true")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContainingAll(message));
    }

    private static List<String> linkThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("lru-redis"))
                .toList();
    }

    static class OwnManagerThatEvictsEarly {

        @Bean
        CacheManager ownManager() {
            return new LruCacheManager();
        }

        @Bean
        InitializingBean migration(CacheManager caches) {
            return () -> caches.getCache("books").evict("a");
        }
    }

    static class HiddenManager {

        @Bean
        CompositeCacheManager composite(LruCacheManagerFactory factory) {
            return new CompositeCacheManager(factory.create());
        }
    }

    static class ManagerInAPostProcessor {

        @Bean
        static BeanPostProcessor early(CacheManager caches) {
            return new BeanPostProcessor() {};
        }
    }

    /** Made before the manager and Redis's beans, and depends on none of them, so it is destroyed after them. */
    static class EvictsWhenDestroyed implements SmartInitializingSingleton {

        private final ObjectProvider<CacheManager> managers;
        private Cache books;
        Runnable afterwards = () -> {};

        EvictsWhenDestroyed(ObjectProvider<CacheManager> managers) {
            this.managers = managers;
        }

        @Override
        public void afterSingletonsInstantiated() {
            books = managers.getObject().getCache("books");
        }

        @PreDestroy
        void evict() {
            books.evict("a");
            afterwards.run();
        }
    }

    static class Resp2 {

        @Bean
        LettuceClientConfigurationBuilderCustomizer resp2() {
            return client -> client.clientOptions(ClientOptions.builder()
                    .protocolVersion(ProtocolVersion.RESP2)
                    .build());
        }
    }
}
