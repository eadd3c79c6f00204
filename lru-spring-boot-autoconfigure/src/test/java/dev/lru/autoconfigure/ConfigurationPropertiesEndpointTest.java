package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.autoconfigure.context.properties.ConfigurationPropertiesReportEndpointAutoConfiguration;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.autoconfigure.AutoConfigurations;

class ConfigurationPropertiesEndpointTest {

    @Test
    void showsWhatEachCacheGetsAndWhereItWasWritten() {
        report("always", lru -> {
            assertThat(lru.at("/properties/caches/userById")).hasToString("""
                    {"capacity":4242,"expireAfterWrite":"PT5M"}""");
            assertThat(lru.at("/properties/caches/com.example.Book")).hasToString("""
                    {"keepRecent":{"share":0.1}}""");
            assertThat(lru.at("/properties/memory/amount").asLong()).isEqualTo(1024);
            assertThat(lru.at("/properties/redis/maxStaleness").asText()).isEqualTo("PT5S");
            assertThat(lru.at("/inputs/caches/userById/capacity/origin").asText())
                    .contains("lru.caches.userById.capacity", "test");
        });
    }

    @Test
    void hidesValuesByDefault() {
        report("never", lru -> {
            assertThat(lru.at("/properties/caches/userById/capacity").asText()).isEqualTo("******");
            assertThat(lru.toString()).doesNotContain("4242", "PT5M", "5m", "1024");
        });
    }

    @Test
    void neverShowsTheSecret() {
        report("always", lru -> {
            assertThat(lru.at("/properties/redis/timeout").asText()).isEqualTo("PT0.1S");
            assertThat(lru.at("/properties/redis/secret").toString()).doesNotContainPattern("\\w");
            assertThat(lru.toString()).doesNotContain(FeatureSettingsTest.SECRET.substring(0, 8));
        });
    }

    private static void report(String showValues, Consumer<JsonNode> check) {
        RUNNER.withConfiguration(AutoConfigurations.of(ConfigurationPropertiesReportEndpointAutoConfiguration.class))
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=configprops",
                        "management.endpoint.configprops.show-values=" + showValues,
                        "lru.memory=1kb",
                        "lru.redis.secret=" + FeatureSettingsTest.SECRET,
                        "lru.defaults.expire-after-write=5m",
                        "lru.caches.userById.capacity=4242",
                        "lru.caches[com.example.Book].expire-after-write=none",
                        "lru.caches[com.example.Book].keep-recent=10%")
                .run(context -> {
                    Object report = context.getBean(ConfigurationPropertiesReportEndpoint.class)
                            .configurationPropertiesWithPrefix("lru");
                    check.accept(new ObjectMapper().valueToTree(report).findParent("prefix"));
                });
    }
}
