package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class KotlinCopyTest {

    @Test
    void eachCoroutineGetsItsOwnCopyOfADataClass(@Autowired BasketCalls calls) {
        AtomicInteger loads = new AtomicInteger();

        for (int i = 0; i < 3; i++) {
            assertThat(calls.one(loads)).isTrue();
            assertThat(calls.many(loads)).isTrue();
        }

        assertThat(loads).hasValue(2);
    }
}
