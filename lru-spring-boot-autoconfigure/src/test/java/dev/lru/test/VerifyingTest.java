package dev.lru.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

/** Takes a user's test through Spring's test framework, to see it fail. */
class VerifyingTest {

    static class Prices {
        private int price;

        public void raise() {
            price++;
        }

        @Cacheable("prices")
        public int current() {
            return price;
        }

        @Cacheable("unchecked")
        public int unchecked() {
            return price;
        }
    }

    @ContextConfiguration(classes = Prices.class)
    @TestPropertySource(properties = {"lru.caches.prices.verify=1%", "lru.caches.unchecked.verify=0%"})
    @AutoConfigureLru(verify = true)
    static class Checking {}

    @AutoConfigureLru
    static class NotChecking extends Checking {}

    private static void run(Object test, Consumer<Prices> body) throws Exception {
        TestContextManager manager = new TestContextManager(test.getClass());
        Method method = Object.class.getMethod("toString");
        manager.prepareTestInstance(test);
        manager.beforeTestMethod(test, method);
        body.accept(manager.getTestContext().getApplicationContext().getBean(Prices.class));
        manager.afterTestMethod(test, method, null);
    }

    private static void readAStalePrice(Prices prices) {
        prices.current();
        prices.raise();
        prices.current();
    }

    @Test
    void aWrongHitFailsEachTestThatHasOneAndNoOther() {
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> run(new Checking(), VerifyingTest::readAStalePrice))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("Cache 'prices'", "Prices.current()", "no evict");
            assertThatCode(() -> run(
                            new Checking(),
                            prices -> assertThat(prices.current()).isEqualTo(prices.current())))
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void aCacheCanBeLeftOut() throws Exception {
        run(new Checking(), prices -> {
            int first = prices.unchecked();
            prices.raise();
            assertThat(prices.unchecked()).isEqualTo(first);
        });
    }

    @Test
    void withoutTheAttributeNothingIsChecked() {
        assertThatCode(() -> run(new NotChecking(), VerifyingTest::readAStalePrice))
                .doesNotThrowAnyException();
    }
}
