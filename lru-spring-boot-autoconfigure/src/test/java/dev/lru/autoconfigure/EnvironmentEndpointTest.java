package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.FeatureSettingsTest.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.autoconfigure.env.EnvironmentEndpointAutoConfiguration;
import org.springframework.boot.actuate.env.EnvironmentEndpoint;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class EnvironmentEndpointTest {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void showsTheSecretUnderNoName(boolean enabled) {
        Map<String, Object> variables = Map.of(
                "CACHE_SECRET",
                SECRET,
                "LRU_REDIS_SECRET",
                "an overridden secret",
                "JAVA_OPTS",
                "-Xmx1g -Dcache.secret=" + SECRET,
                "COLOUR",
                "still shown");

        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        LruAutoConfiguration.class,
                        LruSecretAutoConfiguration.class,
                        EnvironmentEndpointAutoConfiguration.class))
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addLast(new SystemEnvironmentPropertySource("other-systemEnvironment", variables)))
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=env",
                        "management.endpoint.env.show-values=always",
                        "lru.enabled=" + enabled,
                        "lru.redis.secret=${CACHE_SECRET}")
                .run(context -> {
                    EnvironmentEndpoint env = context.getBean(EnvironmentEndpoint.class);

                    String shown = new ObjectMapper()
                            .writeValueAsString(
                                    List.of(env.environment(null), env.environmentEntry("lru.redis.secret")));

                    assertThat(shown.contains("still shown")).isTrue();
                    assertThat(List.of(SECRET.substring(0, 8), "an overridden secret"))
                            .noneMatch(shown::contains);
                });
    }
}
