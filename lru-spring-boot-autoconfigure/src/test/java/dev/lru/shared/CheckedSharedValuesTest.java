package dev.lru.shared;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.invalidation.redis.Deployment;
import dev.lru.verify.Verifier;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Hits on values that came from Redis are checked as local ones are. */
class CheckedSharedValuesTest {

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @Import(Catalogue.class)
    static class Checking {

        /** No evict is on its way, so a mismatch need not wait for one. */
        @Bean
        static Verifier verifier() {
            return new Verifier(false, () -> Duration.ZERO);
        }
    }

    @Test
    void aWrongLoadGoesEverywhereAndAPutIsLeftAlone() throws IOException, InterruptedException {
        int port = deployment.redis().port();
        Sharer one = Sharer.start(deployment, port);
        Sharer other = Sharer.start(deployment, port, Checking.class, "lru.defaults.verify=100%");
        one.settle(other);
        Rows.reset();
        one.catalogue().title(1);
        one.catalogue().renameAndPut(2, "put");
        one.settle(other);
        Rows.TITLES.put(1, "new");
        Rows.TITLES.put(2, "new");

        assertThat(other.catalogue().title(1)).isEqualTo("new");
        assertThat(other.catalogue().title(2)).isEqualTo("put");
        assertThat(other.catalogue().title(2)).isEqualTo("put");

        assertThat(other.bean(Verifier.class).takeFindings())
                .singleElement()
                .asString()
                .contains("no evict");
        other.settle(one);
        assertThat(one.catalogue().title(1)).isEqualTo("new");
    }
}
