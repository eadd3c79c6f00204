package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.actuate.LruEndpoint;
import dev.lru.actuate.LruEndpointJmxExtension;
import dev.lru.cache.LruCacheManager;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.Show;

class ExplanationTest {

    @Test
    void theEndpointNamesTablesAndWritesAndNeverAValue() {
        try (SqlApp app = new SqlApp(
                Server.H2.newDatabase(),
                "spring.jmx.enabled=true",
                "management.endpoint.lru.show-keys=always",
                "management.endpoints.jmx.exposure.include=lru")) {
            app.run(
                    "create table book (id int primary key, title varchar(20))",
                    "create table author (id int primary key)",
                    "insert into book values (1, 'A'), (2, 'B')",
                    "create user reader password 'hidden1'");
            app.cached(
                    "settings",
                    () -> app.fresh(
                            "select 1 from information_schema.settings where setting_name in ('hidden2', ?) /* hidden3 */ limit 4711",
                            "hidden4"));
            app.cached("first", () -> app.fresh("select title from book where id = 1"));
            app.cached("all", () -> app.fresh("select title from book"));

            app.run("update book set title = 'hidden5' where id = 1");

            LruEndpoint endpoint = app.context.getBean(LruEndpoint.class);
            assertThat(new LruEndpointJmxExtension(endpoint, Show.ALWAYS)
                            .cache("rows", "first", null, null, null)
                            .get("key"))
                    .asInstanceOf(InstanceOfAssertFactories.MAP)
                    .containsEntry("cause", "table")
                    .containsEntry("table", "book");
            Map<String, Object> report = app.report();
            assertThat(endpoint.caches()).containsEntry("autoEvict", report);
            assertThat(report).containsEntry("tables", Map.of("rows", List.of("book")));
            assertThat((List<?>) report.get("writes"))
                    .first()
                    .isEqualTo(Map.of("write", "update book", "runs", 1L, "evicted", 3L));
            assertThat(report.get("notUnderstood").toString())
                    .contains(
                            "select ? from information_schema.settings where setting_name in ( ? , ? ) limit ?",
                            "reads everything")
                    .doesNotContain("hidden", "4711");
        }
    }

    @Test
    void aCacheThatAsksInCodeAloneRefusesToLoad() {
        try (LruCacheManager manager =
                new LruCacheManager((name, cache) -> cache.autoEvict(true).transactional(true))) {
            assertThatThrownBy(() -> manager.getCache("books").get(1, () -> "unwatched"))
                    .hasStackTraceContaining("no DataSource is watched");
        }
    }

    @Test
    void startUpStopsWithNoDataSource() {
        assertThatThrownBy(
                        () -> new SqlApp(
                                "",
                                "spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration"))
                .hasMessageContaining("has no DataSource bean");
    }
}
