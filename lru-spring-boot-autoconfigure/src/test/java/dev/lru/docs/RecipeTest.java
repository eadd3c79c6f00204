package dev.lru.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lru.invalidation.redis.RedisServer;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** Follows the recipe as a reader would: its own files, commands and answers, taken from the page. */
class RecipeTest {

    private static final Page RECIPE = new Page(Page.ROOT.resolve("docs/recipe.md"));
    private static final Pattern CURL = Pattern.compile("curl (?:-X (?<method>\\w+) )?'?localhost:8080(?<path>[^' ]+)'?"
            + "(?: -d (?<form>\\S+))?(?: +# (?<answer>.*))?");
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    private Path directory;

    @Test
    void everyCommandGivesItsAnswerAndTheOtherBookStaysCached() throws Exception {
        try (RecipeProject project = new RecipeProject(RECIPE, directory);
                ConfigurableApplicationContext shop = project.start()) {
            List<String> commands = RECIPE.code("sh")
                    .flatMap(String::lines)
                    .filter(line -> line.startsWith("curl "))
                    .toList();

            assertThat(commands).isNotEmpty().allSatisfy(command -> {
                Matcher curl = CURL.matcher(command);
                assertThat(curl.matches()).as(command).isTrue();
                String form = curl.group("form");
                String method = Objects.requireNonNullElse(curl.group("method"), form == null ? "GET" : "POST");
                assertThat(send(shop, method, curl.group("path"), form)).isEqualTo(curl.group("answer"));
            });
            assertThat(get(shop, "/actuator/lru/details")).contains("\"hits\":1,");
        }
    }

    @Test
    void theRecipesTestPasses() throws Exception {
        try (RecipeProject project = new RecipeProject(RECIPE, directory)) {
            project.runTest("shop.CatalogueTest", "aRenameLeavesNoWrongValue");
        }
    }

    @Test
    void theRecipesTestFailsWithoutAutoEvict() throws IOException {
        try (RecipeProject project = new RecipeProject(RECIPE, directory, "lru.defaults.auto-evict=false")) {
            assertThatThrownBy(() -> project.runTest("shop.CatalogueTest", "aRenameLeavesNoWrongValue"))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("Catalogue.list");
        }
    }

    @Test
    void aSecondInstanceNeedsNoQueryAndHearsOfARename(@TempDir Path redisFiles) throws Exception {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        try (RedisServer redis = new RedisServer(redisFiles);
                RecipeProject project = new RecipeProject(RECIPE, directory)) {
            redis.start();
            String[] arguments = {
                "--spring.profiles.active=shared",
                "--lru.redis.secret=" + Base64.getEncoder().encodeToString(secret),
                "--spring.data.redis.port=" + redis.port(),
                // One JVM shares a database with no server, and a busy machine needs more time than Redis is given.
                "--spring.datasource.url=jdbc:h2:mem:recipe",
                "--lru.redis.timeout=10s",
                "--spring.jpa.properties.hibernate.generate_statistics=true"
            };
            try (ConfigurableApplicationContext first = project.start(arguments);
                    ConfigurableApplicationContext second = project.start(arguments)) {
                awaitLink(first);
                awaitLink(second);
                send(first, "POST", "/books", "title=Moths");
                get(first, "/books/1");
                awaitEndpoint(first, "\"stores\":1");

                long before = statements(second);
                assertThat(get(second, "/books/1")).contains("Moths");
                assertThat(statements(second)).isEqualTo(before);

                send(second, "PUT", "/books/1", "title=Tides");
                assertThat(get(second, "/books/1")).contains("Tides");
                await().atMost(PATIENCE)
                        .untilAsserted(() -> assertThat(get(first, "/books/1")).contains("Tides"));
            }
        }
    }

    private static long statements(ConfigurableApplicationContext shop) {
        return shop.getBean(EntityManagerFactory.class)
                .unwrap(SessionFactory.class)
                .getStatistics()
                .getPrepareStatementCount();
    }

    private static void awaitLink(ConfigurableApplicationContext shop) {
        awaitEndpoint(shop, "\"peers\":1", "\"shared\":{\"state\":\"up\"");
    }

    private static void awaitEndpoint(ConfigurableApplicationContext shop, String... texts) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(get(shop, "/actuator/lru")).contains(texts));
    }

    private static String get(ConfigurableApplicationContext shop, String path) {
        return send(shop, "GET", path, null);
    }

    private static String send(ConfigurableApplicationContext shop, String method, String path, String form) {
        RestClient.RequestBodySpec request = RestClient.builder()
                .requestFactory(new SimpleClientHttpRequestFactory())
                .build()
                .method(HttpMethod.valueOf(method))
                .uri("http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port") + path);
        if (form != null) {
            request.contentType(MediaType.APPLICATION_FORM_URLENCODED).body(form);
        }
        return request.retrieve().body(String.class);
    }
}
