package dev.lru.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.lru.actuate.MonitoredApplication.Books;
import dev.lru.actuate.MonitoredApplication.Shelves;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.autoconfigure.LruEndpointAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.jmx.JmxEndpointAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class LruEndpointJmxTest {

    private static final String NAME = "org.springframework.boot:type=Endpoint,name=Lru";

    private final MBeanServer server = MBeanServerFactory.newMBeanServer();
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    LruAutoConfiguration.class,
                    LruDiagnosticsAutoConfiguration.class,
                    LruEndpointAutoConfiguration.class,
                    EndpointAutoConfiguration.class,
                    JmxEndpointAutoConfiguration.class))
            .withBean(MBeanServer.class, () -> server)
            .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=lru");
    private final ApplicationContextRunner unrestricted = runner.withPropertyValues(
            "management.endpoint.lru.access=UNRESTRICTED", "management.endpoint.lru.show-keys=when-authorized");

    @Test
    void onlyReadsAndHidesKeysByDefault() {
        runner.run(context -> {
            context.getBean(LruCacheManager.class).getCache("books").put("a", 1);

            assertThat(server.getMBeanInfo(new ObjectName(NAME)).getOperations())
                    .extracting(MBeanOperationInfo::getName)
                    .containsExactlyInAnyOrder("caches", "cache", "recording");
            assertThat(describe("books", null)).containsEntry("size", 1).doesNotContainKeys("oldestFirst", "key");
        });
    }

    @Test
    void actsOnACache() {
        unrestricted.run(context -> {
            LruCache books = context.getBean(LruCacheManager.class).getCache("books");
            invoke("record", "books", "10", null);
            List.of("a", "b", "c").forEach(key -> books.put(key, 1));

            invoke("resize", "books", "2", "", "");
            invoke("evict", "books", "b", null);
            invoke("resetCounts", "books", null);

            assertThat(describe("books", null))
                    .containsEntry("oldestFirst", List.of("c"))
                    .containsEntry("puts", 0L)
                    .extractingByKey("key", MAP)
                    .containsEntry("cause", "capacity");
            assertThat(invoke("recording", "books", null)).asString().contains("put");
            invoke("clear", "books", null);
            assertThat(books.getNativeCache().size()).isZero();
        });
    }

    @Test
    void evictsByTag() {
        unrestricted.withUserConfiguration(Books.class, Shelves.class).run(context -> {
            context.getBean(Shelves.class).find(1, "ann");
            context.getBean(Shelves.class).find(2, "bo");

            assertThat(invoke("evictTag", "owner:ann", "cacheManager")).hasToString("{removed=1}");

            assertThat(describe("shelves", null)).containsEntry("oldestFirst", List.of("2"));
        });
    }

    @Test
    void aBadRequestNamesItsCause() {
        unrestricted.run(context -> {
            context.getBean(LruCacheManager.class).getCache("books");

            assertThatThrownBy(() -> invoke("resize", "books", "-1", null, null))
                    .hasMessageStartingWith("capacity must be a whole number");
            assertThatThrownBy(() -> describe("typo", null)).hasMessage("There is no cache named 'typo'");
        });
    }

    @Test
    void cachesOfOneNameAreToldApartByTheirManager() {
        unrestricted
                .withBean("first", LruCacheManager.class, () -> new LruCacheManager(), bean -> bean.setPrimary(true))
                .withBean("second", LruCacheManager.class, () -> new LruCacheManager())
                .run(context -> {
                    context.getBean("first", LruCacheManager.class).getCache("books");
                    LruCacheManager second = context.getBean("second", LruCacheManager.class);
                    second.getCache("books").put("a", 1);
                    second.getCache("authors");

                    assertThatThrownBy(() -> describe("books", null))
                            .hasMessage("Several caches are named 'books'. Set cacheManager to one of [first, second]");
                    assertThat(describe("books", "first")).containsEntry("size", 0);
                    assertThat(describe("books", "second")).containsEntry("size", 1);
                    assertThat(describe("authors", null)).containsEntry("cacheManager", "second");
                });
    }

    @SuppressWarnings("unchecked")
    private Map<String, Object> describe(String cache, String manager) throws JMException {
        return (Map<String, Object>) invoke("cache", cache, "a", null, null, manager);
    }

    private Object invoke(String operation, Object... arguments) throws JMException {
        return server.invoke(new ObjectName(NAME), operation, arguments, new String[0]);
    }
}
