package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

/** Starts the application itself, since {@code @SpringBootTest} turns Prometheus off and may reuse a context. */
@ExtendWith(OutputCaptureExtension.class)
class WebTest {

    private static ConfigurableApplicationContext context;
    private static RestClient stranger;
    private static RestClient operator;

    @BeforeAll
    static void start() {
        context = SpringApplication.run(ServletApplication.class, "--server.port=0");
        stranger =
                RestClient.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
        operator = stranger.mutate()
                .defaultHeaders(headers -> headers.setBasicAuth("operator", "operator"))
                .build();
        get(operator, "/reports/1");
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @Test
    void logsNoWarning(CapturedOutput output) {
        assertThat(output).contains("Started ").doesNotContain(" WARN ", " ERROR ");
    }

    @Test
    void aHitDoesNotSkipMethodSecurity() {
        assertThat(get(operator, "/reports/1")).isEqualTo(get(operator, "/reports/1"));
        assertThatExceptionOfType(HttpClientErrorException.Unauthorized.class)
                .isThrownBy(() -> get(stranger, "/reports/1"));
    }

    @Test
    void showsKeysOnlyToTheAuthorized() {
        assertThat(get(operator, "/actuator/lru/reports")).contains("oldestFirst");
        assertThat(get(stranger, "/actuator/lru/reports")).contains("hits").doesNotContain("oldestFirst");
    }

    @Test
    void prometheusScrapesTheMeters() {
        assertThat(get(stranger, "/actuator/prometheus"))
                .containsPattern("cache_puts_total\\{cache=\"reports\",cache_manager=\"cacheManager\".*} 1\\.0");
    }

    private static String get(RestClient client, String path) {
        return client.get().uri(path).retrieve().body(String.class);
    }
}
