package dev.lru.sql;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruSharedAutoConfiguration;
import dev.lru.invalidation.redis.Deployment;
import dev.lru.invalidation.redis.Instance;
import dev.lru.shared.SharedTier;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;

class TwoInstancesSqlTest {

    private static final String ONE = "select n from stock where id = 1";
    private static final String TWO = "select n from stock where id = 2";
    private static final String SUM = "select sum(n) from stock";

    @ImportAutoConfiguration({RedisAutoConfiguration.class, LruSharedAutoConfiguration.class})
    static class Linked {}

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteAndAChangeOfTheSchemaReachTheOtherInstance(boolean shared) throws IOException {
        String url = Server.POSTGRESQL.newDatabase();
        int port = deployment.redis().port();
        SqlApp writer = start(url, port, shared);
        SqlApp reader = start(url, port, shared);
        Runnable deliver = () -> new Instance(writer.context).awaitDeliveryTo(new Instance(reader.context));
        writer.run(
                "create table stock (id int primary key, n int)",
                "create table sale (id int primary key)",
                "insert into stock values (1, 0), (2, 0)");
        deliver.run();

        assertThat(reader.evictedBy(
                        () -> {
                            writer.transaction().executeWithoutResult(status -> {
                                writer.run("update stock set n = 1 where id = 1");
                                assertThat(writer.query(ONE)).containsExactly("1");
                            });
                            deliver.run();
                        },
                        ONE,
                        TWO,
                        SUM))
                .containsExactly(ONE, SUM);

        writer.run(
                "create function sell() returns trigger language plpgsql as $$begin update stock set n = 7; return null; end$$",
                "create trigger sell after insert on sale for each row execute function sell()");
        deliver.run();

        assertThat(reader.evictedBy("insert into sale values (1)", TWO)).containsExactly(TWO);
    }

    private SqlApp start(String url, int port, boolean shared) {
        SqlApp app = deployment.own(new SqlApp(
                url,
                List.of(Linked.class),
                "lru.redis.enabled=true",
                "spring.application.name=shop",
                "spring.data.redis.host=127.0.0.1",
                "spring.data.redis.port=" + port,
                "lru.caches.rows.shared=" + shared,
                "lru.redis.timeout=20s",
                "lru.redis.max-staleness=1h",
                "lru.redis.secret=AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="));
        new Instance(app.context).awaitUp();
        if (shared) {
            eventually(() ->
                    assertThat(app.context.getBean(SharedTier.class).isUp()).isTrue());
        }
        return app;
    }
}
